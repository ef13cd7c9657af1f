"""The methods that Seren2vec is compared with."""
