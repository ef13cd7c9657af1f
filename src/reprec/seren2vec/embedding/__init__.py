"""From edge weights to vectors: biased walks and skip-gram (eq. 2 to 4)."""
