# Figures 4 and 6 of the Seren2vec paper, at its own settings, with a verdict on each claim.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2017]
other_tests: [[2013, 2015]]
lengths: [5, 10, 20, 40, 60, 80, 100]
evaluator_seeds: 3
claims: [methods]
portrait: true

defaults: {dim: 208, walks: 80, walk_length: 80, window: 6}
methods:
  # The paper's methods, as printed.
  Seren2vec: {scaling: none}
  DeepWalk:
  Node2vec:
  RWR:
  RWRW: {scaling: none}
  TANGENT:
  KFN:
  # The same with the three scores on one scale.
  Seren2vec-rank: {model: Seren2vec, scaling: rank}
  RWRW-rank: {model: RWRW, scaling: rank}
  # Controls that the paper omits.
  AdamicAdar:
  FrequentCoauthors:
  # Ours.
  CollaboratorRanker:
