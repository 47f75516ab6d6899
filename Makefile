# Each target sets up what it needs in .venv, at the versions pinned in requirements-dev.txt.
PYTHON ?= python3
BIN := .venv/bin
OUT ?= results
REPRODUCED := table1 figure1 boosting figure2 table2 table3 em keywords suggestions
# The studies behind the choices in docs/; slower than `reproduce`, and not the paper's.
STUDIES := $(filter-out demo $(REPRODUCED),$(basename $(notdir $(wildcard configs/*.yaml))))

ifneq ($(wildcard ../shared/data),)
export GEFL_DATA ?= $(abspath ../shared/data)
endif

.PHONY: demo reproduce studies test lint regression pins

demo: .venv/.runtime
	$(BIN)/gefl run configs/demo.yaml --out scratch

reproduce: .venv/.runtime
	$(BIN)/gefl run $(REPRODUCED:%=configs/%.yaml) --out $(OUT)
	$(BIN)/gefl report $(OUT)

studies: .venv/.runtime
	$(BIN)/gefl run $(STUDIES:%=configs/%.yaml) --out $(OUT)/studies
	$(BIN)/gefl report $(OUT)/studies

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# All of Table 1, and some cells of every other trainer, against the committed results.
# LDA's word order can differ between processors, so the study is replayed from its logs.
regression: RUN = $(BIN)/gefl run --out scratch/regression
regression: .venv/.runtime
	rm -rf scratch/regression
	$(RUN) table1
	$(RUN) figure1 --set trials=1 --set words=100 --set features=[frequency,information-gain]
	$(RUN) figure2 table2 table3 --set logs=results/figure2/logs --set datasets=med-space
	$(RUN) boosting --set trials=1 --set methods=[boosting,boosting-with-prior] --set labelled=200
	$(RUN) em --set trials=1 --set methods=[em,naive-bayes,em-logistic,logistic] --set labelled_per_class=16
	$(RUN) em --set trials=1 --set methods=em-from-words --out scratch/regression/words
	$(RUN) keywords
	$(BIN)/gefl check scratch/regression --against results
	$(BIN)/gefl check scratch/regression/words --against results

pins: .venv/.dev
	$(BIN)/pip install -q uv
	$(BIN)/uv pip compile -q pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-header --no-annotate -o requirements-dev.txt

.venv/.runtime: pyproject.toml requirements-dev.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c requirements-dev.txt -e .
	touch $@

.venv/.dev: .venv/.runtime
	$(BIN)/pip install -q -c requirements-dev.txt -e ".[dev]"
	touch $@
