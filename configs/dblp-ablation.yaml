# What each part of the serendipity weight does: as printed, and where all three parts count.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]
targets: 5000
headline: {protocol: all, metric: serendipity}

defaults: {walks: 10, area_count: all}
methods:
  Seren2vec: {scaling: none}
  Seren2vec-share: {model: Seren2vec, scaling: share}
  DeepWalk:
sweeps:
  ablation:
    methods: [Seren2vec, Seren2vec-share]
    points:
      - {alpha: 0}    # no relevance
      - {beta: 0}     # no unexpectedness
      - {gamma: 0}    # no value
      - {shuffle_weights: true}
