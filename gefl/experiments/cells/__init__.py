"""What happens inside one cell: split, supervise, train, measure."""
