# RepoRanker with its defaults against the baselines, on each user's newest star.
# The baselines' settings are the winners of github-ranker-tune.yaml on the same hold-out.
paper: lrpncf
title: RepoRanker on the paper-sized GitHub slice
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0, 1]
reference: RecentKNN
split: {hold_out: newest}
methods:
  RepoRanker:
  RecentKNN: {half_life: 23, history_half_life: 2.6, trend_half_life: 0.97, trend_power: 0.34,
              floor: 0.0018, shrink: 0.39}
  Trending: {half_life: 0.73}
  ItemKNN: {neighbours: 1000, shrink: 1.5, asymmetry: 0.64}
  EASE: {l2: 4900}
  IALS: {dim: 64, l2: 32, confidence: 2.8}
  PopN:
