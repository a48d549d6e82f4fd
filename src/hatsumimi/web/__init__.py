"""The HTTP API and the review page: a shell over the model, the knowledge base and the exports."""
