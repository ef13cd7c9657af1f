# Figures 4 and 6 of the Seren2vec paper, at its own settings, with a verdict on each claim.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]    # the paper tests to 2017; so can a table from `reprec fetch dblp --latest`
seeds: [0, 1, 2]
lengths: [5, 10, 20, 40, 60, 80, 100]
headline: {protocol: all, metric: serendipity}
evaluator_seeds: 3
claims: [methods]
portrait: true

defaults: {dim: 208, walks: 80, walk_length: 80, window: 6, scaling: none, area_count: all}
methods:
  # Algorithm 1 as printed, and the baselines that the paper names.
  Seren2vec:
  DeepWalk:
  Node2vec:
  RWRW:
  TANGENT:
  KFN:
  # Baselines and a control that it omits.
  RWR:
  AdamicAdar:
  FrequentCoauthors:
  # Ours.
  CollaboratorRanker:
