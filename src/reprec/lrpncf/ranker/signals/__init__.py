"""The signals that `RepoRanker` combines."""
