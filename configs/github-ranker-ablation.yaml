# What each of RepoRanker's signals is worth, on validation pairs. The test pairs are never read.
# One round makes the fits about three times as quick as the default.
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
  default signals: &all {model: RepoRanker, rounds: 1}
  no ials: {<<: *all, signals: [language, owner, name, topic, sequence, timeline]}
  no language or owner: {<<: *all, signals: [ials, name, topic, sequence, timeline]}
  no name or topic: {<<: *all, signals: [ials, language, owner, sequence, timeline]}
  no sequence: {<<: *all, signals: [ials, language, owner, name, topic, timeline]}
  no timeline: {<<: *all, signals: [ials, language, owner, name, topic, sequence]}
  with ease and fashion:
    {<<: *all, signals: [ials, language, owner, name, topic, sequence, timeline, ease, fashion]}
  peers and popularity only: {<<: *all, signals: []}
variants:
  random:
    split: {hold_out: random, part: validation}
