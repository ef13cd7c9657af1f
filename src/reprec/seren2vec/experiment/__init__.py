"""The experiments of the Seren2vec paper."""
