# What each of CollaboratorRanker's signals adds, on the validation years where they were chosen.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2007, 2009]
test: [2010, 2012]
reference: CollaboratorRanker
brief: true
metrics: [precision]

methods:
  CollaboratorRanker:
  RecentRWR:
sweeps:
  ablation:
    methods: [CollaboratorRanker]
    grid:
      without: [[walks], [shared co-authors], [topics], [venues], [activity], [tie]]
