# Figure 3 of the Seren2vec paper: the mix of relevance (alpha), unexpectedness and value.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2010, 2012]
test: [2013, 2015]
lengths: [5, 10, 20, 40, 60, 80, 100]
targets: 5000
headline: {protocol: all, metric: serendipity}
claims: [mix]

defaults: {walks: 10}
methods:
  Seren2vec: {scaling: none, area_count: all}
sweeps:
  mix:
    methods: [Seren2vec]
    points:
      - {alpha: 0.25, beta: 0.375, gamma: 0.375}
      - {alpha: 0, beta: 0.5, gamma: 0.5}
      - {alpha: 0.1, beta: 0.45, gamma: 0.45}
      - {alpha: 0.2, beta: 0.4, gamma: 0.4}
      - {alpha: 0.3, beta: 0.35, gamma: 0.35}
      - {alpha: 0.2, beta: 0.55, gamma: 0.25}
      - {alpha: 0.2, beta: 0.25, gamma: 0.55}
