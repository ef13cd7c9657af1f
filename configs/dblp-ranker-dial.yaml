# CollaboratorRanker's serendipity dial: precision and stranger hits, with every other method.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]
targets: 10000
reference: RecentRWR

defaults: {walks: 10}
methods:
  CollaboratorRanker:
  Seren2vec: {scaling: none}
  Seren2vec-rank: {model: Seren2vec, scaling: rank}
  DeepWalk:
  Node2vec:
  RWR:
  RecentRWR:
  RWRW: {scaling: none}
  TANGENT:
  KFN:
  AdamicAdar:
  FrequentCoauthors:
sweeps:
  dial: {methods: [CollaboratorRanker], grid: {serendipity: [0.25, 0.5, 0.75, 1]}}
