"""Who wrote with whom: reading and simulating papers, and their co-author graph."""
