PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin

.PHONY: demo test lint install

demo: install
	$(BIN)/python scripts/run_lrpncf.py --config configs/github.yaml --quick
	$(BIN)/python scripts/run_seren2vec.py --config configs/dblp.yaml --quick
	@echo "The reports are:"
	@ls -td runs/github-*/report.html | head -n 1
	@ls -td runs/dblp-*/report.html | head -n 1

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(VENV)/.installed

$(VENV)/.installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@
