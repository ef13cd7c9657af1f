"""A simulated corpus, which stands in for DBLP until that is fetched."""

import itertools

import numpy as np
import pandas as pd

from reprec.seren2vec.data.corpus import Corpus

YEARS = (2005, 2017)
_LAB_SIZE = 13
"""The mean of the sizes that are drawn."""
_LABS_AN_INSTITUTION = 4
_SUBJECTS = {
    "Artificial Intelligence": (
        "planning agents reasoning logic search games heuristic",
        "neural learning kernel bayesian inference parsing translation",
    ),
    "Computer Networks": (
        "wireless sensor radio spectrum mobile energy channel",
        "routing traffic congestion protocol latency peer overlay",
    ),
    "Data Mining": (
        "query database index streams transactions join storage",
        "clustering patterns ranking social recommendation web retrieval",
    ),
    "Graphics and Multimedia": (
        "rendering mesh surface lighting animation texture shape",
        "video image audio coding tracking camera scene",
    ),
    "Software Engineering": (
        "testing bugs debugging coverage regression faults repair",
        "requirements architecture verification types compiler refactoring code",
    ),
}
_FILLER = "efficient scalable adaptive robust framework analysis model approach system evaluation"
_SYLLABLES = ["ka", "lo", "mi", "ne", "ra", "su", "to", "vi", "da", "be", "zo", "fa"]


def simulate(authors: int = 2500, seed: int = 0) -> Corpus:
    """About `authors` people in labs, each with a subject, a head, and students who come and go.

    A lab writes mostly alone, often with a few partner labs, and now and then with anyone. Every
    four labs are one institution.

    Parameters
    ----------
    authors
        Roughly how many people there are, up to two million.
    seed
        The same seed gives the same papers.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> simulate(200).years
    (2005, 2017)
    """
    rng = np.random.default_rng(seed)
    subjects = [(area, text.split()) for area, texts in _SUBJECTS.items() for text in texts]
    size = 3 + rng.lognormal(2.0, 0.9, max(authors // _LAB_SIZE, len(subjects))).astype(int)
    labs, first = len(size), np.cumsum(size) - size
    subject = np.arange(labs) % len(subjects)
    # Partners are large labs, and four in five share the subject.
    partners = rng.choice(labs, (labs, 4), p=size / size.sum())
    alike = (partners - subject[partners] + subject[:, None]) % labs
    partners = np.where(rng.random(partners.shape) < 0.8, alike, partners)

    # Each paper has a home lab and a moment. Of its authors, 15% are guests, and 30% lead a lab.
    home = rng.choice(labs, int(1.6 * size.sum()), p=size**1.2 / (size**1.2).sum())
    when = rng.random(len(home))
    paper = np.repeat(np.arange(len(home)), 1 + rng.poisson(2.8, len(home)))
    kind, lab = rng.random(len(paper)), home[paper]
    lab = np.where(kind < 0.15, partners[lab, rng.integers(4, size=len(paper))], lab)
    lab = np.where(kind < 0.02, rng.integers(labs, size=len(paper)), lab)
    cohort = np.clip(when[paper] + rng.normal(0, 0.12, len(paper)), 0, 0.999)
    member = np.where(rng.random(len(paper)) < 0.3, 0, 1 + (cohort * (size[lab] - 1)).astype(int))
    places = pd.DataFrame({"paper": paper, "head": member == 0, "author": first[lab] + member})
    places = places.drop_duplicates().sort_values(["paper", "head"], kind="stable")
    names = _names(int(size.sum()), rng)[places["author"]]
    starts = np.flatnonzero(np.diff(places["paper"])) + 1
    bylines = np.split(names, starts)
    institutions = np.repeat(np.arange(labs), size)[places["author"]] // _LABS_AN_INSTITUTION

    own = np.array([words for _, words in subjects])[
        subject[home, None], rng.integers(7, size=(len(home), 4))
    ]
    words = np.hstack([rng.choice(_FILLER.split(), (len(home), 2)), own])
    papers = {
        "year": YEARS[0] + (when * (YEARS[1] - YEARS[0] + 1)).astype(int),
        "title": [" ".join(title).capitalize() for title in words.tolist()],
        "area": [subjects[number][0] for number in subject[home]],
        "venue": [f"Symposium on {subjects[number][1][0]}" for number in subject[home]],
        "authors": [byline.tolist() for byline in bylines],
        "affiliations": [
            [[f"University {number + 1}"] for number in numbers.tolist()]
            for numbers in np.split(institutions, starts)
        ],
    }
    return Corpus.build(pd.DataFrame(papers))


def _names(count: int, rng: np.random.Generator) -> np.ndarray:
    words = ["".join(parts).capitalize() for parts in itertools.product(_SYLLABLES, repeat=3)]
    numbers = rng.choice(len(words) ** 2, count, replace=False)
    return np.array([f"{words[n // len(words)]} {words[n % len(words)]}" for n in numbers], object)
