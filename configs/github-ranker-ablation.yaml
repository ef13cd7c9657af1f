# What each of RepoRanker's signals is worth, on validation pairs. The test pairs are never read.
# One round and a shorter shortlist than the default make the fits about twice as quick.
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0]
top_k: [10, 100]
reference: default signals
split: {hold_out: newest, part: validation}
methods:
  default signals: &all
    model: RepoRanker
    shortlist: 2000
    rounds: 1
  no ease: &no_ease {<<: *all, signals: [ials, language, owner, fashion, sequence, timeline]}
  no ials: {<<: *all, signals: [ease, language, owner, fashion, sequence, timeline]}
  no language: &no_language {<<: *all, signals: [ease, ials, owner, fashion, sequence, timeline]}
  no owner: {<<: *all, signals: [ease, ials, language, fashion, sequence, timeline]}
  no fashion: &no_fashion {<<: *all, signals: [ease, ials, language, owner, sequence, timeline]}
  no sequence: {<<: *all, signals: [ease, ials, language, owner, fashion, timeline]}
  no timeline: {<<: *all, signals: [ease, ials, language, owner, fashion, sequence]}
  with name: {<<: *all, signals: [ease, ials, language, owner, fashion, sequence, timeline, name]}
  with pncf: {<<: *all, signals: [ease, ials, language, owner, fashion, sequence, timeline, pncf]}
  peers and popularity only: {<<: *all, signals: []}
variants:
  random:
    split: {hold_out: random, part: validation}
  random, no order:
    split: {hold_out: random, part: validation, keep_order: false}
    methods: {default signals: *all, no ease: *no_ease}
  newest, no order:
    split: {hold_out: newest, part: validation, keep_order: false}
    methods: {default signals: *all, no fashion: *no_fashion, no language: *no_language}
