# The baselines of activity-ranker.yaml, tuned on the half year before its test.
paper: lrpncf
data:
  name: activity
  files: {stars: events.csv.gz}
seeds: [0]
split: {hold_out: time, cut: 2021-07-01, until: 2022-01-01, min_history: 4}
methods: {RecentKNN: , Trending: , ItemKNN: , EASE: , IALS: }
tuning:
  trials: 30
  protocol: full
  part: test
  spaces:
    RecentKNN:
      half_life: {low: 0.05, high: 10}
      history_half_life: {low: 0.7, high: 30}
      trend_half_life: {low: 0.01, high: 1}
      trend_power: {low: 0, high: 1, log: false}
      floor: {low: 0.0003, high: 0.1}
      shrink: {low: 0.3, high: 100}
    Trending:
      half_life_days: {low: 5, high: 1000}
    ItemKNN:
      neighbours: {choices: [20, 50, 100, 300]}
      shrink: {low: 0.5, high: 500}
      asymmetry: {low: 0.2, high: 1, log: false}
    EASE:
      l2: {low: 50, high: 50000}
    IALS:
      dim: {choices: [8, 16, 32, 64]}
      l2: {low: 10, high: 1000}
      confidence: {low: 1, high: 20}
