# What each part of the serendipity weight does, as printed and with the scores on one scale.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2017]
other_tests: [[2013, 2015]]
targets: 5000

defaults: {walks: 10}
methods:
  Seren2vec: {scaling: none}
  Seren2vec-rank: {model: Seren2vec, scaling: rank}
  DeepWalk:
sweeps:
  ablation:
    methods: [Seren2vec, Seren2vec-rank]
    points:
      - {alpha: 0}    # no relevance
      - {beta: 0}     # no unexpectedness
      - {gamma: 0}    # no value
      - {area_count: all}
      - {shuffle_weights: true}
  scaling: {methods: [Seren2vec], grid: {scaling: [none, rank, minmax]}}
