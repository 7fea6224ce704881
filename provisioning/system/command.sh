#!/bin/bash
# `shiritori` and `shiritori-dashboard` on the device. They always run as the service's user,
# so that they find its records and never leave a file that it cannot write.
set -eu
if [[ $(id -un) != shiritori ]]; then
    ((EUID == 0)) || exec sudo --preserve-env=SHIRITORI_PASSPHRASE "$0" "$@"
    exec setpriv --reuid shiritori --regid shiritori --init-groups "$0" "$@"
fi
[[ -r $PWD && -x $PWD ]] || cd /
set -a
# shellcheck source=/dev/null
source /opt/shiritori/current/environment
HOME=$SHIRITORI_HOME
umask 077
exec "/opt/shiritori/current/bin/$(basename "$0")" "$@"
