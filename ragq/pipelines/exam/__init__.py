"""Writing exams: code chooses the evidence and the key; the model words and checks."""
