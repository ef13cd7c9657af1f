"""Reproduce the LR-PNCF paper: python scripts/run_lrpncf.py --config configs/github.yaml"""

from reprec._cli.app import run_script

if __name__ == "__main__":
    run_script("lrpncf")
