"""The study protocol, simulated annotators and the labelling page."""
