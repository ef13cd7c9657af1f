"""What every model is built from: ids, settings, storage, ranking, statistics and kernels."""
