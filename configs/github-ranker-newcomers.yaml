# Lists for users who were left out of training, from their newest few stars or their languages.
# Each half of the users is served by a model fitted on the other half.
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0]
reference: PopN
split: {hold_out: newest}
methods:
  RepoRanker, 1 star: &told {model: "reprec.lrpncf.experiment.ranker_newcomers:Newcomers", stars: 1}
  RepoRanker, 3 stars: {<<: *told, stars: 3}
  RepoRanker, all stars: {<<: *told, stars: 100}
  RepoRanker, 2 languages: {<<: *told, stars: 0, languages: 2}
  PopN: {<<: *told, of: PopN}
  PopN, 2 languages: {<<: *told, of: PopN, stars: 0, languages: 2}
  Trending: {<<: *told, of: Trending}
  EASE, 3 stars: {<<: *told, of: EASE, stars: 3}
