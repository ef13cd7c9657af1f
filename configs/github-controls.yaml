# Controls that explain the outcome of github.yaml. Methods have their defaults, which come
# from github-tune.yaml; a variant changes one thing, and is not tuned again.
paper: lrpncf
data:
  name: github
  slice: {with_language: true, repos: 4987, users: 3982}
  stand_in: {users: 600, repos: 800}
seeds: [0, 1, 2]
dims: [8]
epochs: 100
methods: {LRPNCF: , GMF: , NeuMF: , BPRMF: , LRMF: }
variants:
  shuffled languages:
    note: Languages are dealt to repositories at random. Whatever is lost, true languages gave.
    languages: shuffled
    methods: {LRPNCF: , LRMF: }
  true width:
    note: LR-PNCF's vectors are twice its dimension, so this is GMF at the same width.
    methods: {GMF: {dim: 16}}
  shared encoder:
    note: Users and repositories pass through one encoder. The paper does not say which it does.
    methods: {LRPNCF: {shared_encoder: true}}
  uniform start:
    note: Embeddings start uniform on [0, 1] as in the paper's §4.3, not normal as in its §3.2.
    methods:
      LRPNCF: &uniform {init: uniform}
      LRPNCF-live: {model: LRPNCF, activation: leaky_relu, init: uniform}
      GMF: *uniform
      NeuMF: *uniform
      BPRMF: *uniform
      LRMF: *uniform
  leaked profiles:
    note: A LEAK, on purpose. Users' language profiles are built before the split.
    languages: leaked
    methods: {LRPNCF: , LRMF: }
  pairwise loss:
    note: The paper's future work, BPR in place of cross-entropy.
    methods: {LRPNCF: {loss: bpr}}
  softmax loss:
    note: Sampled softmax over 8 negatives, with the batch grown to hold as many positives.
    methods: {LRPNCF: {loss: softmax, negatives: 8, batch_size: 9216, l2: 4}}
  newest star:
    note: >-
      Each user's newest star is held out. The data has no times, so other users' later stars
      remain in training.
    split: {hold_out: newest}
    methods: {LRPNCF: , GMF: , NeuMF: , BPRMF: , LRMF: , PopN: , ItemKNN: , EASE: , IALS: , Trending: }
