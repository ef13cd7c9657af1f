"""Who starred what: reading, splitting, sampling and simulating interactions."""
