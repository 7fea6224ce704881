PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --disable-pip-version-check -c provisioning/constraints.txt
TWO_AT_A_TIME := $(BIN)/pytest -n 2 --dist worksteal
NEED := bash provisioning/packages.sh
APPLIANCE_PACKAGES := dosfstools e2fsprogs iproute2 mmdebstrap mtools qemu-system-x86 qemu-user-static

.PHONY: run setup lint quick test test-long test-llm test-appliance bench test-tools
.NOTPARALLEL:

run: setup
	@exec $(BIN)/shiritori run

# Without PortAudio there is no sound card, but a browser's microphone still works.
setup: .venv/.installed
	@$(NEED) libportaudio2 || echo "Going on without a sound card."
	@$(NEED) mosquitto openssl || echo "Going on without Mosquitto, which only a hub needs."
	@$(BIN)/shiritori setup

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

quick: lint
	$(TWO_AT_A_TIME) -m 'not slow and not thorough'

test: test-tools lint
	$(TWO_AT_A_TIME) -m 'not long'

test-long: test-tools
	$(BIN)/pytest -m long
	PYTHONPATH=tests $(BIN)/python tests/benchmarks/bench_soak.py

test-llm: test-tools
	$(BIN)/python tests/llm/run.py

test-appliance: setup .venv/.installed-dev
	@$(NEED) $(APPLIANCE_PACKAGES)
	$(BIN)/pytest -v --confcutdir tests/provisioning/appliance -o python_files='try_*.py' \
		tests/provisioning/appliance

bench: test-tools
	@status=0; for benchmark in tests/benchmarks/bench_*.py; do \
		printf '\n## %s\n\n' $$benchmark; \
		PYTHONPATH=tests $(BIN)/python $$benchmark || status=1; \
	done; exit $$status

test-tools: setup .venv/.installed-dev
	@$(NEED) libportaudio2 mosquitto openssl $$(cat tests/packages.txt)

# Each mark is made last, so an interrupted install is done again.
.venv/.installed: pyproject.toml provisioning/constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Needs Python 3.11 or later.")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || $(NEED) python3-venv
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(PIP) -e .
	@touch $@

.venv/.installed-dev: .venv/.installed
	$(PIP) -e '.[dev]'
	@touch $@
