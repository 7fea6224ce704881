#!/bin/bash
# Fails unless every pin has a wheel for a 64-bit Raspberry Pi. It needs a network.
# Debian 12 has Python 3.11, and Debian 13 has 3.13.
set -euo pipefail
cd "$(dirname "$0")/../.."
wheels=$(mktemp -d)
trap 'rm -rf "$wheels"' EXIT
platforms=(--platform manylinux2014_aarch64)
for glibc in {17..36}; do platforms+=(--platform "manylinux_2_${glibc}_aarch64"); done
for python in 3.11 3.13; do
    .venv/bin/python -m pip download --quiet --no-deps --only-binary :all: "${platforms[@]}" \
        --python-version $python --dest "$wheels/$python" -r provisioning/constraints.txt
    echo "Python $python: $(find "$wheels/$python" -name '*.whl' | wc -l) wheels" \
        "for $(wc -l <provisioning/constraints.txt) pins"
done
