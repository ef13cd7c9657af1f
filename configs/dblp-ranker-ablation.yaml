# What each of CollaboratorRanker's signals adds, on the validation years where they were chosen.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2005, 2007]
test: [2008, 2012]

methods:
  CollaboratorRanker:
  RWR:
sweeps:
  ablation:
    methods: [CollaboratorRanker]
    grid:
      without: [[walks], [shared co-authors], [topics], [venues], [activity], [tie]]
