# The paper's claims again with five test years, as it has, on the latest window that the data holds.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2008, 2010]
test: [2011, 2015]
seeds: [0, 1, 2]
lengths: [5, 10, 20, 40, 60, 80, 100]
targets: 15000
headline: {protocol: all, metric: serendipity}
claims: [methods]

defaults: {dim: 64, walks: 10, scaling: none, area_count: all}
methods:
  Seren2vec:
  DeepWalk:
  Node2vec:
  RWRW:
  TANGENT:
  KFN:
  RWR:
