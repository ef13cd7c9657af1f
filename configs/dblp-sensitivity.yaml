# Figure 5 of the Seren2vec paper: l, r, d and w, one at a time, from its own settings.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]
targets: 5000
headline: {protocol: all, metric: serendipity}
claims: [steady]

methods:
  Seren2vec: {scaling: none, area_count: all}
sweeps:
  walk_length: {methods: [Seren2vec], grid: {walk_length: [10, 20, 40, 80]}}
  walks: {methods: [Seren2vec], grid: {walks: [10, 20, 40, 80]}}
  dim: {methods: [Seren2vec], grid: {dim: [32, 64, 128, 208, 256]}}
  window: {methods: [Seren2vec], grid: {window: [2, 4, 6, 8, 10]}}
