"""Writing exams. `pipeline.py` is the task, and docs/exams.md follows a question through it."""
