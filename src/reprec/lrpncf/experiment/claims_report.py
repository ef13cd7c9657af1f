"""The report's section on the paper's claims."""

import pandas as pd

from reprec._runner.report import Part, RunFolder, Table

_RATIO = "PopN over the weakest other method"
"""How the measure of a claim begins whose figure is a ratio, and not a gain."""


def verdict_parts(run: RunFolder) -> list[Part]:
    """The verdicts, and how to read them; nothing for a run without claims."""
    if run.claims.empty:
        return []
    claims = run.claims.assign(ours=_figures(run.claims))
    shown = claims[claims["protocol"] == "sampled"].rename(columns={"setting": "measure"})
    shown = shown[["claim", "measure", "ours", "verdict"]].copy()
    beside = claims[claims["protocol"] == "paper"].set_index("claim")
    shown["paper protocol"] = shown["claim"].map(beside["ours"])
    shown["its verdict"] = shown["claim"].map(beside["verdict"])
    full = claims[claims["protocol"] == "full"][["claim", "ours", "verdict"]]
    return [
        "A claim is reproduced when its whole 95% interval lies on the claimed side, and not "
        "reproduced when it lies on the other. Intervals resample users, with their seeds "
        "averaged, and are widened for the number of claims. Cells are as in Tables 1 and 2.",
        "The verdicts speak of the data above, which is not the paper's own. The paper has "
        "179,370 stars, forks and contributions, and 100 languages, several to a repository.",
        "A method has the same settings at every dimension. Efficiency is judged among the "
        "torch models, since BPRMF and LRMF are compiled loops.",
        Table(
            "The paper's claims. The verdict is that of the sampled protocol.", shown, name="claims"
        ),
        Table("The same claims under full ranking.", full, folded=True, name="claims-full"),
    ]


def _figures(claims: pd.DataFrame) -> list[str]:
    texts = []
    for measure, ours, low, high in claims[["setting", "ours", "low", "high"]].to_numpy():
        if measure.startswith(_RATIO):
            texts.append(f"{ours:.2f}× [{low:.2f}, {high:.2f}]")
        else:
            texts.append(f"{ours:+.1%} [{100 * low:+.1f}, {100 * high:+.1f}]")
    return texts
