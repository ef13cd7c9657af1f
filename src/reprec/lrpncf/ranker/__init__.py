"""RepoRanker: signals from the stars, their order and their names, and a learned combination."""
