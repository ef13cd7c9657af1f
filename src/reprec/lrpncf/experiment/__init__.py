"""The experiments of the LR-PNCF paper: config, fits, claims and report."""
