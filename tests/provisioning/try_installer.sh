#!/bin/bash
# Runs the real installer in fresh Debian roots under FOLDER, on the committed code.
# It needs root, a network and about 12 GB, so `make test` leaves it out.
#   try_installer.sh FOLDER [STAGE...]
set -euo pipefail
here=$(dirname "$0") folder=$1
shift
root() { "$here/fresh_root.sh" "$folder" "$@"; }
inside() { root "$1" "$2" bash /src/tests/provisioning/inside_root.sh "$3"; }

(($#)) || set -- install upgrade failed_upgrade bundle offline
for stage; do
    echo "#### $stage"
    case $stage in
        install) root copy device && inside run device first_install ;;
        upgrade | failed_upgrade) inside run device "$stage" ;;
        bundle) root copy workshop && root run workshop provisioning/bundle.sh /bundle ;;
        offline)
            root copy offline
            mv "$folder/workshop/bundle" "$folder/offline/media/USB DISK"
            inside offline offline from_bundle
            ;;
        *) false ;;
    esac || { echo "#### $stage failed" && exit 1; }
    echo "#### $stage passed"
done
