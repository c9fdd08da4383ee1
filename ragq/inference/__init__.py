"""The models: the embedder and reranker in process, and the clients of model servers."""
