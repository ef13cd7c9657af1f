# CollaboratorRanker, our own model, against the strongest baselines; for experts and newcomers.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]
reference: RecentRWR
experts: 5000
newcomers: 1000

methods:
  CollaboratorRanker:
  RecentRWR:
  RWR:
  AdamicAdar:
  FrequentCoauthors:
sweeps:
  dial: {methods: [CollaboratorRanker], grid: {serendipity: [0.5, 1]}}
