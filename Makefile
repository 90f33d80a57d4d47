# make [TARGET] [SOURCE=...] [OUT=...] [METHOD=paper]; docs/pipeline.md lists every target and variable.
# The command knows what is out of date, by content, so the stages here are plain calls of it.

PYTHON ?= python3
BIN := .venv/bin
TYPING := .cache/typing/yasashii

# Values reach the shell through its environment, unexpanded, so that spaces, quotes and $ stay text.
VARIABLES := SOURCE OUT STORE METHOD MODEL VECTORS JOBS SCHEDULER ENCODING MIN_CONFIDENCE SEED SINCE UNTIL \
	VALIDATION_FROM TEST_FROM CORRECTIONS SNOW COOKIES LIMIT MIRROR DELAY RELEASE
unexport $(VARIABLES)
$(foreach name,$(VARIABLES),$(eval export MAKE_$(name) := $$(value $(name))))
option = $(if $(MAKE_$(1)),--$(2)="$$MAKE_$(1)")
switch = $(if $(filter 1 yes true,$(value $(1))),--$(2))

PLACE = $(call option,OUT,out) $(call option,STORE,store) $(if $(MAKE_SOURCE),-- "$$MAKE_SOURCE")
FOLDER = "$$($(BIN)/yasashii run --print-out $(PLACE))"
DATES = $(call option,SINCE,since) $(call option,UNTIL,until)
# SNOW is one file or folder, whatever its name, or else several names with spaces between them.
SNOW_FILES = $(if $(MAKE_SNOW),set -f; test -e "$$MAKE_SNOW" && set -- "$$MAKE_SNOW" || set -- $$MAKE_SNOW;)
SNOW_OPTION = $(if $(MAKE_SNOW),--snow "$$@")
RUN = $(SNOW_FILES) $(BIN)/yasashii run $(SNOW_OPTION) $(DATES) \
	$(call option,METHOD,method) $(call option,MODEL,model) $(call option,VECTORS,vectors) \
	$(call option,JOBS,jobs) $(call option,SCHEDULER,scheduler) $(call option,ENCODING,encoding) \
	$(call option,MIN_CONFIDENCE,min-confidence) $(call option,SEED,seed) $(call option,CORRECTIONS,corrections) \
	$(if $(MAKE_VALIDATION_FROM)$(MAKE_TEST_FROM),--split-by-date "$$MAKE_VALIDATION_FROM" "$$MAKE_TEST_FROM")
# ARGS holds further options, for the targets named on the command line only.
MORE = $(if $(filter $@,$(or $(MAKECMDGOALS),corpora)),$(value ARGS))
unexport ARGS

.PHONY: corpora parse align export report experiment release restore crawl status setup test check bench
.NOTPARALLEL:

corpora: setup
	@$(RUN) $(MORE) --stop-after build $(PLACE)

parse align: setup
	@$(RUN) $(MORE) --stop-after $@ $(PLACE)

report export: corpora
	@$(BIN)/yasashii $@ $(FOLDER) $(MORE)

release: corpora
	@$(BIN)/yasashii release $(FOLDER) $(call option,RELEASE,output) $(MORE)

restore: setup
	@$(SNOW_FILES) $(BIN)/yasashii restore $(SNOW_OPTION) $(call option,ENCODING,encoding) $(call option,JOBS,jobs) \
		$(call option,OUT,out) $(call option,STORE,store) $(MORE) \
		-- "$(if $(MAKE_RELEASE),$$MAKE_RELEASE,$(error name the release: make restore RELEASE=FILE))" \
		$(if $(MAKE_SOURCE),"$$MAKE_SOURCE")

experiment: corpora
	@$(SNOW_FILES) $(BIN)/yasashii experiment $(FOLDER) $(SNOW_OPTION) $(MORE)

crawl: setup
	@$(BIN)/yasashii crawl $(call option,STORE,store) $(call option,COOKIES,cookies) $(DATES) \
		$(call switch,OUTSIDE_JAPAN,outside-japan) $(call switch,WAYBACK,wayback) $(call option,LIMIT,limit) \
		$(call option,MIRROR,mirror) $(call option,DELAY,delay) $(call option,RELEASE,release) $(MORE)

status: setup
	@$(BIN)/yasashii status $(call option,STORE,store) $(MORE)

setup: .venv/installed
.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	@$(BIN)/python -m compileall -q yasashii crawler align build models
	@touch $@

test: setup
	$(BIN)/pytest $(MORE)

# mypy cannot follow package-dir, so it reads a tree of links in the installed shape.
check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	@mkdir -p $(TYPING) && find $(TYPING) -maxdepth 1 -type l -delete
	@for part in yasashii/* crawler align build models; do ln -sfn ../../../$$part $(TYPING)/; done
	cd $(TYPING)/.. && ../../$(BIN)/mypy --config-file ../../pyproject.toml --package yasashii

bench: setup
	$(BIN)/python benchmarks/speed.py $(MORE)
