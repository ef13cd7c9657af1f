"""Runs an experiment: its config, its cached jobs, its run folder and its report."""
