"""LensKit's item neighbours. It runs in LensKit's own environment, and never imports reprec.

python lenskit_worker.py FOLDER reads `request.json` and `data.npz` there, and writes `reply.npz`.
"""

import gc
import json
import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from lenskit.data import from_interactions_df
from lenskit.knn import ItemKNNScorer
from lenskit.parallel import initialize


def main():
    os.chdir(sys.argv[1])
    request, data = json.loads(Path("request.json").read_text()), np.load("data.npz")
    initialize(threads=request["threads"], backend_threads=1)
    dataset = from_interactions_df(pd.DataFrame(data["train"], columns=["user_id", "item_id"]))
    gc.freeze()  # its training collects garbage, and should not pay for what the imports left
    times = []
    for _ in range(request["repeats"]):
        model = ItemKNNScorer(feedback="implicit", save_nbrs=request["neighbours"])
        start = time.perf_counter()
        model.train(dataset)
        times.append(time.perf_counter() - start)
    cosines, repos = model.sim_matrix.to_scipy().tocoo(), model.items.ids()
    np.savez(
        "reply.npz",
        seconds=min(times),
        rows=repos[cosines.row],
        columns=repos[cosines.col],
        values=cosines.data,
    )


if __name__ == "__main__":
    main()
