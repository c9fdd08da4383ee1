"""Measuring a server on a set of questions."""
