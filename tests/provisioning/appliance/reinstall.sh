#!/bin/bash
# The installer, but with a copy of the installed program in place of a new build and its rehearsal,
# which would take an hour in emulation. With BREAK=yes the copy migrates the records and then fails.
[[ $PWD == /src && -d /opt/shiritori ]] || { echo "Not in a test root." && exit 1; }
# shellcheck source=provisioning/install.sh
source provisioning/install.sh

install_models() { :; }
rehearse() { :; }

build_program() {
    cp -al "$previous"/{bin,lib,lib64,pyvenv.cfg} "$release"
    sed -i "s|$previous|$release|" "$release"/bin/shiritori*
    [[ ${BREAK-} == yes ]] || return 0
    local packages=("$release"/lib/python*/site-packages)
    sed -i '$a migrations(name="m999")(lambda db: db.execute("create table broken (a)"))
$a MIGRATION_NAMES.append("m999")' "${packages[0]}/shiritori_core/records/migrations/__init__.py"
    sed -i 's/^\( *\)watch_server(.*/\1raise SystemExit("broken after migrating")/' \
        "${packages[0]}/shiritori_dashboard/commands/serve.py"
}

main "$@"
