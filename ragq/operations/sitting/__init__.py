"""Holding an exam: assigning it, sitting it, marking what is handed in, and the results.

An assignment has its own copy of an exam's questions. An attempt is one person's paper, drawn and
shuffled from that copy. Once handed in it becomes a grading, and is marked like any other.
"""
