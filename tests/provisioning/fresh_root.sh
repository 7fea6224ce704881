#!/bin/bash
# A fresh Debian 12 with only Python, make and git, for trying things in. Needs root and mmdebstrap.
#   fresh_root.sh FOLDER copy NAME            makes FOLDER/NAME, with this checkout in /src
#   fresh_root.sh FOLDER run NAME COMMAND...  runs a command in its /src
#   fresh_root.sh FOLDER offline NAME COMMAND...  the same, with no network but its own loopback
set -euo pipefail
CHECKOUT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
folder=$(realpath -m "$1") action=$2 root=$(realpath -m "$1/$3")
shift 3

if [[ $action == copy ]]; then
    mkdir -p "$folder"
    [[ -d $folder/fresh ]] || mmdebstrap --variant=minbase \
        --include=python3,make,git,ca-certificates bookworm "$folder/fresh"
    [[ ! -e $root ]] || { echo "$root exists" >&2 && exit 1; }
    cp -a "$folder/fresh" "$root"
    # So that downloads work behind whatever proxy the host is behind.
    cp /etc/resolv.conf "$root/etc/"
    find /usr/local/share/ca-certificates -name '*.crt' \
        -exec cp -t "$root/usr/local/share/ca-certificates" {} +
    chroot "$root" update-ca-certificates >/dev/null
    echo "127.0.0.1 localhost" >"$root/etc/hosts"
    printf '#!/bin/sh\nexit 101\n' | install /dev/stdin "$root/usr/sbin/policy-rc.d"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
    git clone --quiet "$CHECKOUT" "$root/src"
    exit
fi

variables=(HOME=/root LANG=C.UTF-8 PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin)
for name in "${!HF_HUB_@}" "${!SSL_CERT_F@}" "${!REQUESTS_CA_@}" "${!PIP_CERT@}"; do
    variables+=("$name=${!name}")
done
# Its mounts and processes end with the command.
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
    chroot "$root" env -i -C /src "$@"' - "$root" "$action" "${variables[@]}" "$@"
