# RepoRanker's two aims for a star from anywhere in a list, with the order and without.
# The baselines' settings are the winners of github-ranker-tune.yaml on the same hold-out.
paper: lrpncf
title: RepoRanker on a random star of the paper-sized GitHub slice
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0]
reference: EASE
split: {hold_out: random, seed: &splits [0, 1, 2, 3, 4]}  # on one split, a ratio is only known to ±10%
methods:
  RepoRanker:
  RepoRanker, taste: {model: RepoRanker, predict: taste}
  RecentKNN: {half_life: 200, history_half_life: 26, trend_half_life: 0.72, trend_power: 0.0088,
              floor: 0.0023, shrink: 11}
  ItemKNN: {neighbours: 1000, shrink: 10, asymmetry: 0.32}
  EASE: {l2: 200}
  IALS: {dim: 256, l2: 59, confidence: 6.9}
  PopN:
variants:
  no order:
    split: {hold_out: random, seed: *splits, keep_order: false}
    methods:
      RepoRanker:
      RepoRanker, taste: {model: RepoRanker, predict: taste}
      EASE:
