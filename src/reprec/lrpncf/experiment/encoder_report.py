"""The report's section on encoder units that died in training."""

from reprec._core.method_key import Key
from reprec._runner.report import Part, RunFolder, Table

_KEY = list(Key._fields)


def encoder_parts(run: RunFolder) -> list[Part]:
    """The live units of each fit with an encoder; nothing for a run that did not count them."""
    curves = run.table("curves")
    if curves is None or "live_units" not in curves:
        return []
    fits = curves[curves["kept"] & curves["live_units"].notna()].astype({"live_units": int})
    by_seed = fits.astype({"live_units": str}).groupby(_KEY, sort=False)["live_units"]
    table = by_seed.agg(", ".join).rename("live units, by seed").reset_index()
    dead = fits[fits["live_units"] == 0]
    if dead.empty:
        finding = "Every fit has a live unit."
    else:
        names = dead.drop_duplicates(_KEY)[_KEY].itertuples(index=False)
        finding = (
            f"The encoder is dead in {len(dead)} of {len(fits)} fits, of "
            f"{'; '.join(Key(*name).name for name in names)}. Such a fit is GMF with a bias at "
            "most, so its figures say nothing of what the feature could add."
        )
    return [
        "An encoder has as many output units as the dimension. One is live when it varies over "
        f"both users and repositories, at the epoch that was kept. {finding}",
        Table("The live units of each encoder.", table, name="live-units"),
    ]
