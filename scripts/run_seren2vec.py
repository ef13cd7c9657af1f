"""Reproduce the Seren2vec paper: python scripts/run_seren2vec.py --config configs/dblp.yaml"""

from reprec._cli.app import run_script

if __name__ == "__main__":
    run_script("seren2vec")
