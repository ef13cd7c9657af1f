# CollaboratorRanker, our own model, against the strongest baselines, and for newcomers.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2017]
other_tests: [[2013, 2015]]
newcomers: 1000

methods:
  CollaboratorRanker:
  RWR:
  AdamicAdar:
  FrequentCoauthors:
