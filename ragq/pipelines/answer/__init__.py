"""A question to an answer: rewrite, intent, retrieval, evidence, generation."""
