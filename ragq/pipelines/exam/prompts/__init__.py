"""The prompts for writing questions, a file for each language."""
