"""The models: the embedder and reranker in process, and the one Ollama client."""
