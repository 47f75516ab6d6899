"""Keywords are found in documents."""
