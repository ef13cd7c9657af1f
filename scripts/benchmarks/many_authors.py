"""Read, fit, save and ask CollaboratorRanker at about the size of all of DBLP (simulated)."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import in_new_process

import reprec
from reprec._runner.jobs import peak_memory_mb
from reprec.seren2vec import CollaboratorRanker, Corpus, simulate

AUTHORS_A_PART = 300_000
"""The file repeats one simulated part under other names, which takes a tenth of the time."""
ACROSS_PARTS = 0.02
"""The share of papers with a guest from the next part, which joins the parts into one graph."""
QUESTIONS = 20


def write_papers(path, authors):
    rng, parts = np.random.default_rng(0), -(-authors // AUTHORS_A_PART)
    papers = simulate(authors // parts).to_frame()[["year", "title", "area", "venue", "authors"]]
    bylines, heads = papers["authors"].str.join("|").astype("str"), papers["authors"].str[-1]
    for part in range(parts):
        own = (bylines + "|").str.replace("|", f" {part:04}|", regex=False).str.removesuffix("|")
        guests = "|" + rng.permutation(heads.to_numpy(object)) + f" {(part + 1) % parts:04}"
        own += np.where(rng.random(len(own)) < ACROSS_PARTS, guests, "")
        papers.assign(authors=own).to_csv(path, mode="a", header=part == 0, index=False)


def fit(papers, model_path):
    """Processor seconds and the peak memory so far, after each step."""

    def report(step):
        print(f"{step}: {time.process_time():.0f} s, {peak_memory_mb():,.0f} MB", flush=True)

    corpus = Corpus.read(papers)
    report(f"read {corpus!r}")
    model = CollaboratorRanker().fit(corpus)
    report("fit")
    model.save(model_path)
    report(f"save ({model_path.stat().st_size / 1e6:,.0f} MB)")


def ask(model_path):
    """Processor time for each kind of question: the first, which fills caches, and the median."""
    model = reprec.load(model_path)
    print(f"load: {time.process_time():.1f} s, {peak_memory_mb():,.0f} MB")
    rng, strangers = np.random.default_rng(0), model.with_serendipity(1)
    people = rng.choice(model.authors_.names, QUESTIONS)
    titles = [model.papers_.title(row) for row in rng.integers(len(model.papers_), size=QUESTIONS)]
    questions = {
        "recommend": (model.recommend, people),
        "with reasons": (lambda name: model.recommend(name, why=True), people),
        "serendipity 1": (strangers.recommend, people),
        "experts": (model.experts, [" ".join(title.split()[-2:]) for title in titles]),
        "newcomer by a title": (lambda title: model.recommend_for(titles=title), titles),
        "similar": (model.similar, people),
    }
    for name, (question, subjects) in questions.items():
        times = []
        for subject in subjects:
            start = time.process_time()
            question(subject)
            times.append(1e3 * (time.process_time() - start))
        print(f"{name}: first {times[0]:.0f} ms, median {np.median(times):.0f} ms", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--authors", type=int, default=3_000_000)
    parser.add_argument("--folder", type=Path, help="Keep the files here, and reuse those in it.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.folder or Path(scratch)
        folder.mkdir(exist_ok=True)
        papers, model = folder / f"{given.authors}.csv", folder / f"{given.authors}.reprec"
        if not papers.exists():
            print("Simulating", file=sys.stderr)
            in_new_process(2, write_papers, papers, given.authors)
        if not model.exists():
            in_new_process(2, fit, papers, model)
        in_new_process(2, ask, model)


if __name__ == "__main__":
    main()
