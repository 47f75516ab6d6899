"""Features and knowledge become weights."""
