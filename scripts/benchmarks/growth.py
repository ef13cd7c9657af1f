"""Time every model and command on a tiny input, the papers' size, and ten times that."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
from harness import in_new_process, timed
from repos_peers import paper_sized

import reprec
from reprec import lrpncf, seren2vec
from reprec._cli.papers import PAPERS
from reprec._core import storage
from reprec._runner import datasets
from reprec._runner.jobs import peak_memory_mb
from reprec.lrpncf import settings as repo_settings
from reprec.seren2vec import settings as author_settings
from reprec.seren2vec.data.simulation import simulate

SIZES = ("tiny", "real", "large")
MODELS = {"lrpncf": repo_settings.MODELS, "seren2vec": author_settings.MODELS}
# Time is proportional to these, so they are cut to the same small number at every size.
SHORTENED = {"epochs": 5, "walks": 2}


def data_of(paper, size):
    if paper == "seren2vec":
        if size != "real":
            return simulate({"tiny": 200, "large": 620_000}[size])
        return seren2vec.Corpus.read(*datasets.locate("dblp", has_stand_in=False)).between(
            2010, 2012
        )
    if size == "tiny":
        return lrpncf.simulate(users=50, repos=80)
    stars, languages = datasets.locate("github", has_stand_in=False)
    data = lrpncf.Interactions.read(stars, languages=languages)
    return data if size == "large" else paper_sized(data)


def measure(paper, name, data_path, model_path):
    """Seconds to fit (after compiling) and the peak memory, then the time of one answer."""
    settings = {k: v for k, v in SHORTENED.items() if k in MODELS[paper][name].model_fields}
    tiny, cls = data_of(paper, "tiny"), PAPERS[paper].public(name)
    cls(**settings).fit(tiny)
    data = storage.read(data_path)
    seconds, model = timed(lambda: cls(**settings).fit(data))
    model.save(model_path)
    peak, model = peak_memory_mb(), reprec.load(model_path)
    known = (
        model.users_.names if paper == "lrpncf" else model.authors_.names[model.graph_.in_largest]
    )
    asked = known[:: max(1, len(known) // 9)]
    answers = pd.Series([timed(lambda who=who: model.recommend(who))[0] for who in asked])
    command = [sys.executable, "-m", "reprec", "recommend", model_path, "--for", asked[0]]
    whole, _ = timed(lambda: subprocess.run(command, check=True, capture_output=True))
    return {
        "fit s": seconds,
        "peak MB": peak,
        "recommend ms": 1e3 * answers.median(),
        "command s": whole,
    }


def main():
    names = [name for models in MODELS.values() for name in models]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--models", nargs="+", choices=names, default=names)
    parser.add_argument("--threads", type=int, default=2)
    given, rows = parser.parse_args(), []
    with tempfile.TemporaryDirectory() as scratch:
        paths = Path(scratch, "data"), Path(scratch, "model.reprec")
        for paper in PAPERS:
            chosen = [name for name in MODELS[paper] if name in given.models]
            for size in given.sizes if chosen else ():
                data = data_of(paper, size)
                storage.write(paths[0], data)
                print(f"{size}: {data!r}", file=sys.stderr)
                for name in chosen:
                    figures = in_new_process(given.threads, measure, paper, name, *paths)
                    rows.append({"model": name, "size": size, **figures})
                    print(rows[-1], file=sys.stderr)
    table = pd.DataFrame(rows).pivot_table(index="model", columns="size", sort=False)
    print(table.to_string(float_format="{:.4g}".format))


if __name__ == "__main__":
    main()
