"""`CollaboratorRanker`: shortlist people, measure each pair, and rank by learned weights."""
