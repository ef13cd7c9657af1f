# A seeded search on validation, with 20 trials for each method. It is behind the settings in
# the other configs and the classes' defaults. The test pairs are never read.
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0]
epochs: 100
methods:
  LRPNCF:
  GMF:
  NeuMF:
  BPRMF:
  LRMF:
  ItemKNN:
  EASE:
  IALS: {epochs: 15}
  Trending:
variants:
  newest:
    note: Recency says nothing about a random star, so Trending's default comes from here.
    split: {hold_out: newest}
    methods: {Trending: }
tuning:
  trials: 20
  spaces:
    GMF: &neural
      learning_rate: {low: 0.0005, high: 0.03}
      l2: {low: 0.05, high: 5}
      batch_size: {choices: [2048, 4096, 8192]}
    LRPNCF: {<<: *neural, layer_l2: {low: 0.001, high: 10}}
    NeuMF: {<<: *neural, layer_l2: {low: 30, high: 3000}}
    BPRMF:
      learning_rate: {low: 0.01, high: 0.2}
      l2: {low: 0.001, high: 0.1}
    LRMF:
      learning_rate: {low: 0.01, high: 0.2}
      l2: {low: 0.001, high: 0.1}
      language_weight: {low: 0.001, high: 0.3}
    ItemKNN:
      neighbours: {choices: [50, 100, 200, 500, 1000]}
      shrink: {low: 0.5, high: 200}
      asymmetry: {low: 0.2, high: 1, log: false}
    EASE:
      l2: {low: 20, high: 10000}
    IALS:
      dim: {choices: [32, 64, 128, 256]}
      l2: {low: 10, high: 300}
      confidence: {low: 2, high: 40}
    Trending:
      half_life: {low: 0.1, high: 1000}
