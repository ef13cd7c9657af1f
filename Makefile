PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo reproduce test lint install

demo: install
	$(BIN)/python scripts/run_lrpncf.py --config configs/github.yaml --quick
	$(BIN)/python scripts/run_seren2vec.py --config configs/dblp.yaml --quick
	@echo "The reports are:"
	@ls -td runs/github-*/report.html | head -n 1
	@ls -td runs/dblp-*/report.html | head -n 1

reproduce: install
	$(BIN)/reprec fetch github
	$(BIN)/reprec fetch dblp
	$(BIN)/python scripts/run_lrpncf.py --config configs/github.yaml
	$(BIN)/python scripts/run_seren2vec.py --config configs/dblp.yaml

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
