#!/bin/bash
# Gathers all that install.sh needs into a folder, for a device with no internet.
# Run it with a network, on the same system and processor as the device: on another Pi, say.
set -euo pipefail
export PIP_DISABLE_PIP_VERSION_CHECK=1

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=provisioning/packages.sh
source "$SOURCE/provisioning/packages.sh"

[[ $# == 1 && $1 != -* ]] || die "give one new folder: bundle.sh /media/STICK/shiritori"
((EUID == 0)) || die "run this with sudo."
[[ ! -e $1 || -z $(ls -A "$1") ]] || die "$1 is not empty."
bundle=$(realpath -m "$1")
work=$(mktemp -d /var/tmp/shiritori-bundle.XXXXXX)
trap 'rm -rf "$work"' EXIT
mkdir -p "$bundle" "$work"/bundle/{provisioning,debs/partial}
need_packages apt-utils python3-venv
cd "$work/bundle"

echo "== Debian's packages"
apt-get -q update
packages=("${DEVICE_PACKAGES[@]}" "${KIOSK_PACKAGES[@]}" "${HUB_PACKAGES[@]}")
! has_gpio || packages+=("${GPIO_PACKAGES[@]}")
# With no packages counted as installed, apt fetches everything that they depend on.
apt-get -q install -y --download-only --no-install-recommends \
    -o Dir::State::status=/dev/null -o Dir::Cache::archives="$PWD/debs" -o APT::Sandbox::User=root \
    "${packages[@]}"
rm -r debs/partial debs/lock
(cd debs && apt-ftparchive packages . >Packages)

echo "== Python's packages"
/usr/bin/python3 -m venv "$work/venv"
"$work/venv/bin/pip" --quiet wheel --no-deps --wheel-dir wheels "$SOURCE"
"$work/venv/bin/pip" --quiet download --only-binary :all: --dest wheels \
    -c "$SOURCE/provisioning/constraints.txt" wheels/shiritori-*.whl

echo "== The speech models"
"$work/venv/bin/pip" --quiet install --no-compile --no-index --find-links wheels shiritori
[[ ! -d /opt/shiritori/models ]] || cp -r /opt/shiritori/models models
for profile in standard light; do
    SHIRITORI_HEARING_PROFILE=$profile SHIRITORI_HOME=$work/home SHIRITORI_MODELS=$PWD/models \
        "$work/venv/bin/shiritori" setup
done

cp -r "$SOURCE"/provisioning/{install.sh,packages.sh,constraints.txt,system} provisioning/
platform >made-for
find . -type f -exec sha256sum {} + >"$work/SHA256SUMS"
cp -r . "$bundle"
# Last, so that a bundle that was cut short is refused.
sync && cp "$work/SHA256SUMS" "$bundle" && sync
echo "On the device, run: sudo bash '$bundle/provisioning/install.sh'"
