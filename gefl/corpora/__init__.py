"""Named corpora and users' files become documents."""
