"""Loss terms, one optimiser and the trainers. Knows nothing of files or YAML."""
