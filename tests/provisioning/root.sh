#!/bin/bash
# Debian roots to try things in, kept under $SHIRITORI_ROOTS. Needs root and mmdebstrap.
#   root.sh new NAME SUITE           a fresh bookworm or trixie, with only Python, make and git
#   root.sh source NAME [COMMIT]     puts a commit of this checkout (HEAD) in its /src
#   root.sh run NAME COMMAND...      runs a command in its /src
#   root.sh offline NAME COMMAND...  the same, with no network but its own loopback
set -euo pipefail
CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
folder=${SHIRITORI_ROOTS:-/var/tmp/shiritori-appliance}
action=$1 root=$folder/$2
shift 2

if [[ $action == new ]]; then
    [[ ! -e $root ]] || { echo "$root exists" >&2 && exit 1; }
    fresh=$folder/fresh-$1
    if [[ ! -d $fresh ]]; then
        mkdir -p "$folder" && rm -rf --one-file-system "$fresh.part"
        unshare --mount mmdebstrap --variant=minbase --dpkgopt=force-unsafe-io \
            --include=python3,make,git,ca-certificates "$1" "$fresh.part"
        mv "$fresh.part" "$fresh"
    fi
    cp -a "$fresh" "$root"
    # So that downloads work behind whatever proxy the host is behind.
    cp /etc/resolv.conf "$root/etc/"
    find /usr/local/share/ca-certificates -name '*.crt' \
        -exec cp -t "$root/usr/local/share/ca-certificates" {} +
    chroot "$root" update-ca-certificates >/dev/null
    echo "127.0.0.1 localhost" >"$root/etc/hosts"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    exit
elif [[ $action == source ]]; then
    git -c init.defaultBranch=main init --quiet "$root/src"
    git -C "$root/src" fetch --quiet "$CHECKOUT" "$(git -C "$CHECKOUT" rev-parse "${1:-HEAD}")"
    exec git -C "$root/src" reset --quiet --hard FETCH_HEAD
fi

variables=(HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin)
for name in "${!HF_HUB_@}" "${!SSL_CERT_F@}" "${!REQUESTS_CA_@}" "${!PIP_CERT@}"; do
    variables+=("$name=${!name}")
done
# Its mounts and processes end with the command, so a root is always safe to delete afterwards.
namespaces=(--mount --pid --fork --kill-child --uts --ipc)
[[ $action != offline ]] || namespaces+=(--net)
# shellcheck disable=SC2016  # expanded by the inner shell
exec unshare "${namespaces[@]}" bash -ec '
    root=$1 action=$2 && shift 2
    [[ $action != offline ]] || ip link set lo up
    mount --bind "$root" "$root"
    mount -t proc proc "$root/proc"
    mount -t sysfs -o ro sysfs "$root/sys"
    mount -t tmpfs tmpfs "$root/dev/shm"
    mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
    mkdir -p "$root/src"
    chroot "$root" env -i -C /src "$@"' - "$root" "$action" "${variables[@]}" "$@"
