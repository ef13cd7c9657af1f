# RepoRanker's baselines, tuned for the figure it is judged by: full NDCG@10 on validation, for each
# hold-out. The winners are the settings in github-ranker.yaml. The test pairs are never read.
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0]
split: {hold_out: newest}
methods: {RecentKNN: , Trending: , ItemKNN: , EASE: , IALS: }
variants:
  random:
    split: {hold_out: random}
tuning:
  trials: 20
  protocol: full
  spaces:
    RecentKNN:
      half_life: {low: 3, high: 300}
      history_half_life: {low: 1, high: 100}
      trend_half_life: {low: 0.3, high: 5}
      trend_power: {low: 0, high: 0.8, log: false}
      floor: {low: 0.0003, high: 0.1}
      shrink: {low: 0.3, high: 30}
    Trending:
      half_life: {low: 0.1, high: 1000}
    ItemKNN:
      neighbours: {choices: [50, 100, 200, 500, 1000]}
      shrink: {low: 0.5, high: 200}
      asymmetry: {low: 0.2, high: 1, log: false}
    EASE:
      l2: {low: 50, high: 5000}
    IALS:
      dim: {choices: [32, 64, 128, 256]}
      l2: {low: 10, high: 300}
      confidence: {low: 2, high: 40}
