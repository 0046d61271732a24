PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

# The tests start the command hundreds of times, and each start would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo quick test lint generate bench soak programs

demo: .venv/runtime.stamp
	@exec $(BIN)/convergence-exporter demo $(ARGS)

quick: .venv/dev.stamp
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not programs and not thorough" $(ARGS)

# Half of these tests' time is spent waiting for servers, so two cores are enough for three workers.
test: programs
	$(BIN)/pytest --numprocesses 3 --dist loadfile $(ARGS)

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: .venv/dev.stamp
	$(BIN)/python -m tools.generate

bench: programs
	$(BIN)/python -m tools.bench $(if $(PEER),--peer "$(PEER)") $(ARGS)

soak: programs
	$(BIN)/python -m tools.soak $(ARGS)

programs: .venv/dev.stamp
	@$(BIN)/python -m tools.setup.programs

.venv/created.stamp:
	$(PYTHON) -m tools.setup.environment .venv
	@touch $@

.venv/runtime.stamp: .venv/created.stamp pyproject.toml constraints.txt
	$(INSTALL) .
	@touch $@

.venv/dev.stamp: .venv/created.stamp pyproject.toml constraints.txt
	$(INSTALL) '.[dev]'
	@touch $@
