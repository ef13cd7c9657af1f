# A seeded search on validation for the slice of github-languages.yaml, which takes its winners.
# Every method has 12 trials, in ranges around the winners of github-tune.yaml.
paper: lrpncf
data:
  name: github
  files: {languages: languages-all.csv}
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0]
epochs: 100
methods:
  LRPNCF: {batch_size: 4096}
  LRPNCF-live: {model: LRPNCF, activation: leaky_relu, batch_size: 4096}
  GMF:
  NeuMF:
  BPRMF:
  LRMF:
  ItemKNN:
  EASE:
  IALS: {epochs: 8}
tuning:
  trials: 12
  spaces:
    GMF: &neural
      learning_rate: {low: 0.002, high: 0.02}
      l2: {low: 0.4, high: 2}
    LRPNCF: &encoded {<<: *neural, layer_l2: {low: 0.1, high: 200}}
    LRPNCF-live: *encoded
    NeuMF: {<<: *neural, layer_l2: {low: 100, high: 1000}}
    BPRMF: &pairwise
      learning_rate: {low: 0.02, high: 0.1}
      l2: {low: 0.01, high: 0.08}
    LRMF: {<<: *pairwise, language_weight: {low: 0.005, high: 0.2}}
    ItemKNN:
      neighbours: {choices: [200, 500, 1000]}
      shrink: {low: 0.5, high: 100}
      asymmetry: {low: 0.2, high: 0.8, log: false}
    EASE:
      l2: {low: 100, high: 3000}
    IALS:
      dim: {choices: [64, 128, 256]}
      l2: {low: 20, high: 150}
      confidence: {low: 3, high: 20}
