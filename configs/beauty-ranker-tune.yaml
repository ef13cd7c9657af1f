# The baselines of beauty-ranker.yaml, tuned on validation. The test pairs are never read.
paper: lrpncf
data:
  name: beauty
  files: {stars: events.csv.gz, languages: attributes.csv.gz}
seeds: [0]
split: {hold_out: newest}
methods:
  RecentKNN: {clock: position}
  ItemKNN:
tuning:
  trials: 20
  protocol: full
  spaces:
    RecentKNN:
      half_life: {low: 3, high: 300}
      history_half_life: {low: 0.5, high: 10}
      trend_half_life: {low: 0.3, high: 10}
      trend_power: {low: 0, high: 0.6, log: false}
      shrink: {low: 0.3, high: 50}
    ItemKNN:
      neighbours: {choices: [50, 100, 200, 500]}
      shrink: {low: 0.5, high: 200}
      asymmetry: {low: 0.2, high: 1, log: false}
