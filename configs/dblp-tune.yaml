# Every choice that the paper leaves open, made on years before any test year of the other configs.
# The evaluator's topics are chosen by agreement with the area labels, p and q by precision@5, on
# which the paper has Node2vec win, and the rest by serendipity@5. The classes' defaults are the winners,
# or for the topics, close to them.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2005, 2007]
test: [2008, 2010]
targets: 15000
headline: {protocol: all, metric: serendipity}

topic_search:
  topics: [5, 8, 10, 20]
  topic_prior: [0.02, 0.05, 0.1, 0.2, 0.5]
  word_prior: [0.01, 0.1]

defaults: {dim: 64, walks: 5}
methods:
  Seren2vec: {scaling: none}
  DeepWalk:
  Node2vec:
  KFN:
sweeps:
  printed:    # what Algorithm 1 leaves open
    methods: [Seren2vec]
    grid: {topics: [5, 10, 20], restart: [0.05, 0.15, 0.5, 0.85]}
  readings:
    methods: [Seren2vec]
    grid: {scaling: [none, share, rank, minmax], area_count: [all, new]}
    points:   # more relevance than the paper allows
      - {scaling: none, alpha: 0.5, beta: 0.25, gamma: 0.25}
      - {scaling: none, alpha: 0.8, beta: 0.1, gamma: 0.1}
      - {scaling: share, alpha: 0.5, beta: 0.25, gamma: 0.25}
      - {scaling: share, alpha: 0.8, beta: 0.1, gamma: 0.1}
  bias: {methods: [Node2vec], grid: {p: [0.25, 1, 4], q: [0.5, 1, 2, 4]}}
  neighbours: {methods: [KFN], grid: {neighbours: [5, 20, 100, 500, 1000]}}
