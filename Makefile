# Each target sets up what it needs in .venv, at the versions pinned in requirements-dev.txt.
PYTHON ?= python3
BIN := .venv/bin
OUT ?= results
# The two source texts: the GE-FL paper, and the post on semi-supervised EM.
REPRODUCED := table1 table1-variant figure1 boosting human-words uncertainty figure2 \
	figure2-lenient table2 table3 em
# Our own experiments, and those behind the choices in docs/. They take much longer.
STUDIES := $(filter-out demo $(REPRODUCED),$(basename $(notdir $(wildcard configs/*.yaml))))

# Run the configs $1 into $2. The report is written even if a download failed, and then make fails.
run_and_report = $(BIN)/gefl run $(1:%=configs/%.yaml) --out $2; ran=$$?; \
	$(BIN)/gefl report $2 && exit $$ran

ifneq ($(wildcard ../shared/data),)
export GEFL_DATA ?= $(abspath ../shared/data)
endif

.PHONY: demo reproduce seeds studies test lint regression lowest pins

demo: .venv/.runtime
	$(BIN)/gefl run configs/demo.yaml --out scratch

reproduce: .venv/.runtime
	$(call run_and_report,$(REPRODUCED),$(OUT))

# The reproduction twice more. It fails if a claim holds with one seed and differs with another.
seeds: .venv/.runtime
	for seed in 1 2; do \
		$(BIN)/gefl run $(REPRODUCED:%=configs/%.yaml) --set seed=$$seed --out scratch/seed-$$seed || exit; \
	done
	$(BIN)/python scripts/compare_seeds.py $(OUT) scratch/seed-1 scratch/seed-2 > $(OUT)/seeds.md

studies: .venv/.runtime
	$(call run_and_report,$(STUDIES),$(OUT)/studies)

test: .venv/.dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

# All of Table 1, and some cells of every other trainer, against the committed results.
# LDA's word order can differ between processors, so the study is replayed from its logs.
regression: RUN = $(BIN)/gefl run --out scratch/regression
regression: STUDY = $(BIN)/gefl run --out scratch/regression/studies
regression: .venv/.runtime
	rm -rf scratch/regression
	$(RUN) table1 --set methods=[baseline-1,baseline-2,baseline-3,ge-fl]
	$(RUN) human-words
	$(RUN) uncertainty --set trials=1 --set strategy=random-documents --set labelled=50
	$(RUN) figure1 --set trials=1 --set datasets=[ibm-mac,webkb] --set words_per_class=50 \
		--set methods=ge-fl --set features=oracle-by-class
	$(RUN) figure2 table2 table3 --set trials=1 --set datasets=med-space --set logs=results/figure2/logs
	$(RUN) boosting --set trials=1 --set methods=[boosting,boosting-with-prior] --set labelled=200
	$(RUN) em --set trials=1 --set labelled_per_class=16 \
		--set methods=[em,em-annealed,naive-bayes,em-logistic,logistic]
	$(RUN) em --set trials=1 --set methods=em-from-words --out scratch/regression/words
	$(STUDY) keywords --set methods=[voting,ge-fl,words-only] \
		--set datasets=[ng20,ibm-mac,ag-names,thucnews,webkb,movie,sms]
	$(STUDY) short-texts --set methods=[words-only,auto] --set datasets=[trec,tweet-emotion]
	$(STUDY) work-texts --set methods=[words-only,auto] --set datasets=[crisis,patient-survey]
	$(STUDY) multilingual --set methods=auto --set datasets=ru-topics
	$(STUDY) labels --set trials=1 --set datasets=trec --set methods=[auto,errors,one-class]
	$(STUDY) several-labels --set methods=auto --set datasets=[absa-multi,nlupp-multi]
	$(BIN)/gefl check scratch/regression --against results
	$(BIN)/gefl check scratch/regression/words --against results
	$(BIN)/gefl check scratch/regression/studies --against results/studies

# The tests, with each direct dependency at the lowest version that pyproject.toml allows.
lowest: .venv/.dev
	$(BIN)/pip install -q uv
	$(BIN)/uv venv -q --clear --python 3.11 scratch/lowest
	$(BIN)/uv pip install -q --python scratch/lowest --resolution lowest-direct -e ".[dev]"
	scratch/lowest/bin/pytest -n 2 --dist loadfile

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
