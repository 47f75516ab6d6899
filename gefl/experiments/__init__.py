"""Experiments: a config becomes a grid of cells, cells become rows, rows become a report."""
