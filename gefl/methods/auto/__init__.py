"""The default recipe: GE-FL on embeddings and topics starts self-training."""
