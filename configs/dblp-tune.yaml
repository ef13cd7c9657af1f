# Every choice that the paper leaves open, made on years before the main test window.
# Topics are chosen by agreement with the area labels, p and q by precision@5, and the rest by
# serendipity@5. The winners are the classes' defaults.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2005, 2007]
test: [2008, 2012]
targets: 5000

topic_search:
  topics: [5, 8, 10, 20]
  topic_prior: [0.02, 0.05, 0.1, 0.2, 0.5]
  word_prior: [0.01, 0.1]

defaults: {walks: 10}
methods:
  Seren2vec:
  Node2vec:
  RWRW:
  KFN:
sweeps:
  scaling: {methods: [Seren2vec, RWRW], grid: {scaling: [none, rank, minmax]}}
  bias: {methods: [Node2vec], grid: {p: [0.25, 1, 4], q: [0.5, 1, 2, 4]}}
  neighbours: {methods: [KFN], grid: {neighbours: [5, 20, 100, 500, 1000]}}
