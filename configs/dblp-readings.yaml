# The ways to read the paper's weights, beside DeepWalk, which has none. One evaluator judges all.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]
seeds: [0, 1, 2]
targets: 15000
headline: {protocol: all, metric: serendipity}
reference: DeepWalk

defaults: {dim: 64, walks: 10, scaling: none, area_count: all}
methods:
  Seren2vec:                                             # Algorithm 1 as printed
  Seren2vec-prose: {model: Seren2vec, area_count: new}   # only areas that are new to the target
  Seren2vec-share: {model: Seren2vec, scaling: share}    # alpha, beta and gamma are shares of a step
  Seren2vec-rank: {model: Seren2vec, scaling: rank}      # each score as a percentile
  DeepWalk:
