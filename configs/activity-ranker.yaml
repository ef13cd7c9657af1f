# A global time cut on real times: no model sees anything from 2022.
# The baselines' settings are the winners of activity-ranker-tune.yaml, half a year earlier.
paper: lrpncf
title: RepoRanker on the first half of 2022
data:
  name: activity
  files: {stars: events.csv.gz}
seeds: [0, 1]
reference: RecentKNN
split: {hold_out: time, cut: 2022-01-01, until: 2022-07-01, min_history: 4}
methods:
  RepoRanker:
  RecentKNN: {half_life: 0.38, history_half_life: 2.7, trend_half_life: 0.08, trend_power: 0.14,
              floor: 0.00092, shrink: 7.2}
  Trending: {half_life_days: 70}
  ItemKNN: {neighbours: 50, shrink: 1.4, asymmetry: 0.55}
  EASE: {l2: 50}
  IALS: {dim: 64, l2: 210, confidence: 17}
  PopN:
