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
methods:  # the winners of github-tune.yaml
  LRPNCF:
  GMF:
  NeuMF:
  BPRMF:
  LRMF:
  PopN:
  ItemKNN:
  EASE:
  IALS:
  Trending:
