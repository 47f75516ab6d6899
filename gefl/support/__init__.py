"""Errors, atomic writes, the cache, progress: what every other package stands on."""
