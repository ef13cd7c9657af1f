"""Relevance, unexpectedness and value, and the edge weight that they make (eq. 1)."""
