"""Model servers and embeddings."""
