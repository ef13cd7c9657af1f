"""The LR-PNCF experiment: load the data, run every fit, and make the tables."""

import pandas as pd

from reprec._core import storage
from reprec._core.statistics import RESULT_COLUMNS
from reprec._runner import datasets
from reprec._runner.jobs import Runner
from reprec._runner.runs import Loaded, Outcome
from reprec.lrpncf.data.interactions import Interactions
from reprec.lrpncf.data.simulation import simulate
from reprec.lrpncf.data.split import take_slice
from reprec.lrpncf.experiment.config import ExperimentConfig
from reprec.lrpncf.experiment.job import fit_and_test
from reprec.lrpncf.experiment.plan import Arm, needs_languages, plan
from reprec.lrpncf.experiment.tables import tabulate
from reprec.lrpncf.experiment.tuning import tune

PUBLISHED_DIGEST = "5b3d7585ef7d026696525228e0b4f30a21c6bbbd645295db7e5b05534f9b4240"


def load(config: ExperimentConfig) -> Loaded:
    """Read and slice the data, and plan the fits."""
    source, stands_in_for = config.data, None
    paths, languages = source.paths, source.languages
    if not paths and source.name:
        found = datasets.locate(source.name, has_stand_in=source.stand_in is not None)
        paths, languages = ([str(found[0])], languages or str(found[1])) if found else ([], None)
    if source.stand_in and not paths:
        data, stands_in_for = simulate(**dict(source.stand_in)), source.name
    else:
        data = Interactions.read(*paths, languages=languages, columns=source.columns or None)
    digest, notes = storage.digest(data), []
    if source.slice:
        by_language = source.slice.with_language and len(data.languages) > 0
        data = take_slice(data, **dict(source.slice) | {"with_language": by_language})
    if not len(data.languages):
        unfit = [
            name for name, entry in config.methods_of("main").items() if needs_languages(entry)
        ]
        notes += [f"Left out, as data.languages is not set: {', '.join(unfit)}."] * bool(unfit)
    arms = plan(config, data)
    density = len(data) / len(data.users) / len(data.repos)
    summary = [
        f"{len(data):,} pairs of {len(data.users):,} users and {len(data.repos):,} repositories "
        f"(density {density:.2%}), {len(data.languages)} languages. "
        f"{arms[0].split.untested:,} users have nothing held out, and only train.",
        str(data.intake),
        *notes,
    ]
    return Loaded(arms, digest, "\n".join(summary), stands_in_for, digest == PUBLISHED_DIGEST)


def run(config: ExperimentConfig, arms: list[Arm], runner: Runner) -> Outcome:
    """Tune on validation if the config says so; otherwise fit and test every arm."""
    if config.tuning:
        trials = tune(arms, config.tuning, config.top_k[0], runner)
        best = trials.groupby(["experiment", "method", "setting"], sort=False)["ndcg"].max()
        results = best.reset_index(name="mean").assign(
            protocol=f"validation-{config.tuning.protocol}", metric="ndcg", k=config.top_k[0]
        )
        return Outcome(pd.DataFrame(results, columns=RESULT_COLUMNS), tables={"trials": trials})
    seeds = [[{"seed": seed} for seed in arm.seeds] or [{}] for arm in arms]
    jobs = [
        arm.job(fit_and_test, seed, config.top_k)
        for arm, each in zip(arms, seeds, strict=True)
        for seed in each
    ]
    done = iter(runner.run("Fitting", jobs))
    return tabulate(config, arms, [[next(done) for _ in each] for each in seeds])
