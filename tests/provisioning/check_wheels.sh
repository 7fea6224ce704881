#!/bin/bash
# Fails unless every pin has a wheel for a 64-bit Raspberry Pi. It needs a network.
#   check_wheels.sh [PYTHON_VERSION]   3.11 for Debian 12, 3.13 for Debian 13
set -euo pipefail
cd "$(dirname "$0")/../.."
wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
platforms=(--platform manylinux2014_aarch64)
for glibc in {17..36}; do platforms+=(--platform "manylinux_2_${glibc}_aarch64"); done
.venv/bin/python -m pip download --quiet --no-deps --only-binary :all: "${platforms[@]}" \
    --python-version "${1:-3.11}" --dest "$wheels" -r provisioning/constraints.txt
echo "$(find "$wheels" -name '*.whl' | wc -l) wheels for $(wc -l <provisioning/constraints.txt) pins"
