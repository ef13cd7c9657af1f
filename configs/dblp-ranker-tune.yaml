# The walks that CollaboratorRanker is compared with, tuned by new precision@5 on years before the
# test years. Each point moves one setting from the classes' defaults, and none is clearly better.
paper: seren2vec
data:
  name: dblp      # for your own files: paths: [papers.csv], and the years below
  stand_in: {}    # a simulated corpus runs until `reprec fetch dblp` has been run
train: [2007, 2009]
test: [2010, 2012]
reference: RecentRWR
brief: true
metrics: [precision]

methods:
  RecentRWR:
  RWR:
sweeps:
  restart: {methods: [RWR], grid: {restart: [0.15, 0.3, 0.7]}}
  recent:
    methods: [RecentRWR]
    points:
      - {restart: 0.25}
      - {restart: 0.6}
      - {half_life: 1}
      - {half_life: 2.5}
      - {sharing: 0.6}
      - {output_half_life: 0.75}
      - {output_power: 0.1}
      - {output_power: 0.3}
