# As github.yaml, but with every language of a repository, as in the paper, and not only its first.
# Those are known for other repositories, so this slice is sparser.
paper: lrpncf
data:
  name: github
  files: {languages: languages-all.csv}
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}  # simulated, until `reprec fetch github`
split: {hold_out: random, seed: 0}
seeds: [0, 1, 2]
dims: [8, 16, 32]
top_k: [10, 20, 30]
epochs: 100
claims: true
methods:  # the winners of github-languages-tune.yaml
  LRPNCF: {learning_rate: 0.013, l2: 0.84, layer_l2: 38, batch_size: 4096}
  LRPNCF-live:  # no unit gets stuck at 0
    {model: LRPNCF, activation: leaky_relu, dim: 8, learning_rate: 0.019, l2: 0.75, layer_l2: 14,
     batch_size: 4096}
  GMF: {learning_rate: 0.0071, l2: 1.3}
  NeuMF: {learning_rate: 0.0048, l2: 1.4, layer_l2: 340}
  BPRMF: {learning_rate: 0.048, l2: 0.044}
  LRMF: {learning_rate: 0.048, l2: 0.024, language_weight: 0.054}
  PopN:
  # Strong, simple baselines that the paper omits.
  ItemKNN: {neighbours: 1000, shrink: 1.1, asymmetry: 0.6}
  EASE: {l2: 780}
  IALS: {dim: 256, l2: 96, confidence: 16, epochs: 8}
