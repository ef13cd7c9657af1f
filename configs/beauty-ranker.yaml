# The usual next-item benchmark, Amazon Beauty 5-core, with categories and brands as languages.
# The baselines' settings are the winners of beauty-ranker-tune.yaml.
paper: lrpncf
title: RepoRanker on Amazon Beauty
data:
  name: beauty
  files: {stars: events.csv.gz, languages: attributes.csv.gz}
seeds: [0, 1]
reference: RecentKNN
split: {hold_out: newest}
methods:
  RepoRanker:
  RecentKNN: {clock: position, half_life: 20, history_half_life: 1.1, trend_half_life: 2.1,
              trend_power: 0.32, shrink: 3.2}
  ItemKNN: {neighbours: 500, shrink: 22, asymmetry: 0.67}
  PopN:
