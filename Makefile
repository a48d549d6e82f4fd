PYTHON ?= python3
VENV ?= .venv
# The release that the tests and the recipe are checked with.
TORCH := torch==2.13.0
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: demo test lint model benchmark

demo: $(VENV)/.product
	$(BIN)/hatsumimi discover examples/stream.jsonl

test: $(VENV)/.dev
	$(BIN)/python -m pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These two need the data folder that docs/model-card.md describes: make model DATA=path
model: $(VENV)/.recipe
	$(BIN)/hatsumimi train --recipe recipe/recipe.toml --data $(DATA) --work build/recipe -o src/hatsumimi/bundled

benchmark: $(VENV)/.dev
	$(BIN)/python benchmarks/run.py $(DATA)

$(VENV)/pyvenv.cfg:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.product: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet $(TORCH)
	$(BIN)/python -m pip install --quiet --editable '.[dev,ray,recipe,spacy,web]'
	touch $@

# Only ja-ginza's word vectors are read, so its own dependencies are left out.
$(VENV)/.recipe: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python -m pip install --quiet $(TORCH)
	$(BIN)/python -m pip install --quiet --editable '.[recipe]'
	$(BIN)/python -m pip install --quiet --no-deps ja-ginza==5.3.0
	touch $@
