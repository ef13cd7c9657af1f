"""Time RepoRanker: its fit, everyone's lists, and answers from a saved model.

    python scripts/benchmarks/repo_ranker.py slice      # the paper-sized GitHub slice
    python scripts/benchmarks/repo_ranker.py long       # simulated, the size of MovieLens-1M
    python scripts/benchmarks/repo_ranker.py large      # 15M simulated stars, read from a file
    python scripts/benchmarks/repo_ranker.py all.reprec # a saved model

It uses only public calls, so with another release on PYTHONPATH it times that one. Times are
processor time unless marked, after a small fit that compiles the kernels.
"""

import argparse
import os
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import reprec
from reprec.lrpncf import Interactions, RepoRanker, simulate

SIZES = {"long": (6040, 3700, 1_250_000), "large": (175_000, 3_000_000, 16_000_000)}
"""Users, repositories and draws, of which the repeats are dropped."""
TOPIC_SIZE, WORDS = 200, 50_000


def write_simulated(path: Path, users: int, repos: int, draws: int) -> None:
    """Stars in order: half go to a user's three topics, and half by fame alone."""
    rng = np.random.default_rng(0)
    activity = rng.lognormal(0, 0.8, users)
    user = np.sort(rng.choice(users, draws, p=activity / activity.sum()))
    topics = repos // TOPIC_SIZE
    topic = (topics * rng.random((users, 3)) ** 3).astype(int)[user, rng.integers(3, size=draws)]
    by_topic = (TOPIC_SIZE * rng.random(draws) ** 3).astype(int) * topics + topic
    by_fame = (30 * (1 + repos / 30) ** rng.random(draws) - 30).astype(int)
    repo = np.where(rng.random(draws) < 0.5, by_topic, by_fame)
    letters = rng.integers(ord("a"), ord("z") + 1, (WORDS, 6), np.uint8)
    words = letters.view("S6").ravel().astype(str).tolist()
    other = (WORDS * rng.random(repos) ** 4).astype(int)
    names = [f"o{n // 3}/{words[n % topics % WORDS]}-{words[other[n]]}{n}" for n in range(repos)]
    table = pd.DataFrame({"user": user, "repo": pd.Categorical.from_codes(repo, names)})
    table = table.drop_duplicates()
    table.assign(position=table.groupby("user").cumcount()).to_parquet(path)


def write_slice(folder: Path) -> tuple[Path, Path]:
    """The 4,987 most starred repositories with a language, and their 3,982 most active users."""
    source = Path(os.environ.get("REPREC_DATA", "data")) / "github"
    stars = pd.read_csv(source / "stars.csv.gz", keep_default_na=False)
    stars = stars[stars["repo"].isin(pd.read_csv(source / "languages.csv")["repo"])]
    for column, count in ("repo", 4987), ("user", 3982):
        stars = stars[stars[column].isin(stars.groupby(column).size().nlargest(count).index)]
    stars.to_parquet(folder / "stars.parquet")
    return folder / "stars.parquet", source / "languages.csv"


def timed(label: str, work, per: int = 0, clock=time.process_time):
    """Print the seconds that `work` takes, or the milliseconds for each of `per` things."""
    start = clock()
    result = work()
    seconds = clock() - start
    print(f"{label}: {1000 * seconds / per:.2f} ms" if per else f"{label}: {seconds:.2f} s")
    return result


def time_answers(model: RepoRanker, users: int) -> None:
    """Lists for a sample of the users, single answers, and reasons for a very long history."""
    rng = np.random.default_rng(0)
    sample = rng.permutation(model.users_.names)[:users].tolist()
    timed("first answer", lambda: model.recommend(sample[0], why=True))
    timed("everyone's top 10, a user", lambda: model.recommend(sample), len(sample))
    timed("the same by the clock", lambda: model.recommend(sample), len(sample), time.perf_counter)
    timed("one member's top 10", lambda: [model.recommend(user) for user in sample[:20]], 20)
    likes = model.recommend(sample[:20], 5).groupby("user")["repo"].agg(list)
    model.recommend_for(likes.iloc[0])
    timed("one newcomer's top 10", lambda: [model.recommend_for(each) for each in likes], 20)
    timed("the same with reasons", lambda: [model.recommend_for(x, why=True) for x in likes], 20)
    if len(model.repos_) > 100_000:
        many = rng.permutation(model.repos_.names)[:50_000].tolist()
        timed("reasons for 50,000 stars", lambda: model.recommend_for(many, why=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("input", help="slice, long, large, or a saved model")
    parser.add_argument("--users", type=int, default=1000, help="how many get a list")
    parser.add_argument("--brief-fit", action="store_true", help="only the answers are of interest")
    options = parser.parse_args()
    small = RepoRanker(rounds=1, epochs=1).fit(simulate(users=60, repos=80))
    small.recommend_for(small.repos_.names[:3], why=True)
    if options.input.endswith(".reprec"):
        print(f"file: {Path(options.input).stat().st_size / 1e6:.0f} MB")
        model = timed("load", lambda: reprec.load(options.input))
    else:
        with tempfile.TemporaryDirectory() as folder:
            stars, languages = Path(folder) / "stars.parquet", None
            if options.input == "slice":
                stars, languages = write_slice(Path(folder))
            else:
                write_simulated(stars, *SIZES[options.input])
            data = timed("read", lambda: Interactions.read(stars, languages=languages))
        print(data)
        settings = {"rounds": 1, "round_users": 50, "epochs": 1} if options.brief_fit else {}
        model = timed("fit", lambda: RepoRanker(**settings).fit(data))
    time_answers(model, options.users)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
