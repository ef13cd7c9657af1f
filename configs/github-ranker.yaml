# RepoRanker with its defaults against the baselines, on both hold-outs, with and without order.
# The baselines' settings are the winners of github-ranker-tune.yaml on the same hold-out.
# For data with times: --set split.hold_out=time --set split.cut=2017-06-30
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0, 1]
reference: RepoRanker
split: {hold_out: newest}
methods: &newest
  RepoRanker:
  Trending: {half_life: 0.73}
  ItemKNN: {neighbours: 1000, shrink: 1.5, asymmetry: 0.64}
  EASE: {l2: 4900}
  IALS: {dim: 64, l2: 32, confidence: 2.8}
  PopN:
variants:
  newest, no order:
    note: >-
      As in the main experiment, each user's newest star is held out, and other users' later stars
      remain in training. Here no model sees the order.
    split: {hold_out: newest, keep_order: false}
    methods:
      <<: *newest
      # What a file without order gets, when no split says which kind of star was held out.
      RepoRanker-either: &either {model: RepoRanker, predict: either}
  random:
    split: {hold_out: random}
    methods: &random
      RepoRanker:
      Trending: {half_life: 830}
      ItemKNN: {neighbours: 1000, shrink: 10, asymmetry: 0.32}
      EASE: {l2: 200}
      IALS: {dim: 256, l2: 59, confidence: 6.9}
      PopN:
  random, no order:
    split: {hold_out: random, keep_order: false}
    methods: {<<: *random, RepoRanker-either: *either}
