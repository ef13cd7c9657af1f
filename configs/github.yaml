# The LR-PNCF paper's Tables 1 and 2 and Figures 3 and 4, with a verdict on each claim.
# For your own data: --set data.paths=stars.csv --set data.languages=languages.csv
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}  # the paper's size and density
  stand_in: {users: 600, repos: 800}  # simulated, until `reprec fetch github`
split: {hold_out: random, seed: 0}
seeds: [0, 1, 2]
dims: [8, 16, 32]
top_k: [10, 20, 30]
epochs: 100
claims: true
methods:  # from github-tune.yaml; see Settings in docs/lrpncf.md
  LRPNCF: {learning_rate: 0.0041, l2: 0.81, layer_l2: 0.0064, batch_size: 2048}
  LRPNCF-live: {model: LRPNCF, activation: leaky_relu, dim: 8}  # no unit gets stuck at 0
  GMF: {learning_rate: 0.0063, l2: 0.84, batch_size: 4096}
  NeuMF:  # its defaults, which follow the density of the data
  BPRMF: {learning_rate: 0.052, l2: 0.027}
  LRMF: {learning_rate: 0.052, l2: 0.027, language_weight: 0.031}
  PopN:
  # Strong, simple baselines that the paper omits.
  ItemKNN: {neighbours: 1000, shrink: 0.51, asymmetry: 0.42}
  EASE: {l2: 570}
  IALS: {dim: 256, l2: 59, confidence: 6.9, epochs: 9}
  Trending: {half_life: 650}  # recency says nothing about a star held out at random
  # Ours, apart from the paper.
  RepoRanker:
