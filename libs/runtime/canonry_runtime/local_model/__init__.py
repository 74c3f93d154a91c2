"""`--local-model`: a private Ollama, and a model loaded into it."""
