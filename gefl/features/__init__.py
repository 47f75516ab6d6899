"""The sample of documents that is learned from, with its tf-idf, LSA and embeddings."""
