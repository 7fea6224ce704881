#!/bin/bash
# Installs those of the named Debian packages that are missing. With none missing it needs no
# network and no password. The other scripts source it for its functions.

# shellcheck disable=SC2034  # read by the scripts that source this one
DEVICE_PACKAGES=(
    alsa-utils avahi-daemon ca-certificates caddy curl dbus kmod libnss-mdns libportaudio2
    polkitd python3-venv sqlite3 systemd udev
)
# shellcheck disable=SC2034
KIOSK_PACKAGES=(
    cage chromium chromium-sandbox fonts-morisawa-bizud-gothic fonts-noto-cjk
    fonts-noto-color-emoji kanshi libpam-systemd xwayland
)
# shellcheck disable=SC2034
HUB_PACKAGES=(mosquitto openssl)
# shellcheck disable=SC2034
GPIO_PACKAGES=(python3-lgpio)
APT_OPTIONS=()

die() {
    echo "Error: $*" >&2
    exit 1
}

platform() {
    # shellcheck source=/dev/null
    (source /etc/os-release && echo "$VERSION_CODENAME $(dpkg --print-architecture)")
}

# Raspberry Pi OS has this group, and the package for the contact. Debian has neither.
has_gpio() { getent group gpio >/dev/null; }

need_packages() {
    local package missing=() as_root=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian. See that it has the equivalents of: $*" >&2
        return
    fi
    for package; do
        dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID)); then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}"
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "${APT_OPTIONS[@]}")
    # One unreachable source needn't matter: if it does, the next command says so.
    "${apt[@]}" update || true
    "${apt[@]}" -o DPkg::Lock::Timeout=120 install -y --no-install-recommends "${missing[@]}"
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    need_packages "$@"
fi
