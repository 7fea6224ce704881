#!/bin/bash
# Installs the last commit outside the checkout, from a wheel and from a git URL. Each copy must play
# おまかせ by voice and serve every page. Needs the models and the dev tools that `make test` sets up.
set -euo pipefail
CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
git clone --quiet "$CHECKOUT" source
python3 -m venv venv
pip() { venv/bin/python -m pip --quiet --disable-pip-version-check "$@"; }
pip wheel --no-deps --wheel-dir wheels ./source
# With the source gone, only the installed copy can be imported.
mv source/tests source/pyproject.toml source/provisioning .
rm -rf source

wheel=(wheels/*.whl)
for package in "${wheel[0]}[dev]" "git+file://$CHECKOUT"; do
    pip uninstall --yes shiritori
    pip install --no-compile -c provisioning/constraints.txt "$package"
    SHIRITORI_HOME=$scratch/home venv/bin/shiritori simulate --activity programme --turns 8 \
        --theme food --seed 1 --json | grep '"verdict": "ok"'
    venv/bin/pytest -q tests/device/screen/test_api.py tests/dashboard/test_guards.py \
        tests/device/screen/test_touch.py::test_a_newcomer_finds_their_game_on_the_dashboard_and_comes_back
    echo "Passed: $package"
done
