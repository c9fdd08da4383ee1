"""Marking answers: objective ones in code, written ones point by point."""
