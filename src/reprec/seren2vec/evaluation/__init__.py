"""Top-N lists, the expected set, and the metrics that lists are scored by."""
