#!/bin/bash
# The steps of try_installer.sh that run inside a root. They would change a real machine.
set -euo pipefail
[[ $PWD == /src && -x /usr/sbin/policy-rc.d ]] || { echo "Not in a test root." && exit 1; }
set -x
DATABASE=/var/lib/shiritori/shiritori.db

sql() { runuser -u shiritori -- sqlite3 "$DATABASE" "$1"; }

plays_as_the_service() {
    printf 'はい\nパス\n終わり\n' | shiritori play --json --theme food | grep '"over": "finished"'
    [[ $(sql 'select count(*) from sessions') == "$1" ]]
    [[ -z $(find /var/lib/shiritori ! -user shiritori) ]]
}

serves_https() {
    local name=$1 address
    set -a
    # shellcheck source=/dev/null
    source /opt/shiritori/current/environment
    export XDG_DATA_HOME=/var/lib/shiritori-https XDG_CONFIG_HOME=/var/lib/shiritori-https
    set +a
    local caddyfile=(--adapter caddyfile --config /opt/shiritori/current/system/Caddyfile)
    caddy validate "${caddyfile[@]}"
    caddy run "${caddyfile[@]}" 2>/dev/null &
    shiritori run --no-dashboard >/dev/null &
    shiritori-dashboard serve &
    local curl=(curl -sS --connect-to ::127.0.0.1: --retry 200 --retry-delay 1 --retry-all-errors)
    "${curl[@]}" -f -o /tmp/root.crt "http://$name.local/certificate"
    "${curl[@]}" -fL --cacert /tmp/root.crt "http://$name.local/" 2>/dev/null | grep -c 確認コード
    address=$(bash /opt/shiritori/current/system/kiosk.sh address)
    "${curl[@]}" -f -o /dev/null "$address" 2>/dev/null
    "${curl[@]}" -o /dev/null -w '%{http_code}\n' --cacert /tmp/root.crt \
        "https://$name.local:8443/" | grep -E '^(200|401|403)$'
    for _ in {1..10}; do  # until the table has loaded its models
        if (shiritori doctor || true) | grep -E "^ok +Speech models"; then return; fi
    done
    false
}

first_install() {
    provisioning/install.sh --name Shiritori-2F
    plays_as_the_service 1
    [[ -z $(systemd-analyze verify /etc/systemd/system/shiritori-*.service 2>&1) ]]
    systemctl is-enabled shiritori-{table,dashboard,https,kiosk}.service
    if runuser -u shiritori-kiosk -- test -r "$DATABASE"; then false; fi
}

upgrade() {
    local before
    before=$(readlink /opt/shiritori/current)
    provisioning/install.sh
    [[ $(readlink /opt/shiritori/current) != "$before" && ! -e $before ]]
    grep -q shiritori-2f.local /opt/shiritori/current/environment
    [[ $(sqlite3 "file:$(echo $DATABASE.upgrade.*)?immutable=1" 'select count(*) from sessions') == 1 ]]
    plays_as_the_service 2
}

# The worst case: the new version changes the records' schema, and only then fails to start.
failed_upgrade() {
    local before sessions
    before=$(readlink /opt/shiritori/current) sessions=$(sql 'select count(*) from sessions')
    rm -rf /tmp/broken && git clone --quiet /src /tmp/broken
    cat >>/tmp/broken/device/shiritori_core/records/migrations/__init__.py <<'END'
migrations(name="m999")(lambda db: db.execute("create table from_the_broken_version (a)"))
MIGRATION_NAMES.append("m999")
END
    sed -i 's/^\( *\)server.run()/\1raise SystemExit("broken after migrating")/' \
        /tmp/broken/dashboard/shiritori_dashboard/commands/serve.py
    if /tmp/broken/provisioning/install.sh 2>&1 | tee /tmp/broken.log; then false; fi
    grep 'broken after migrating' /tmp/broken.log
    grep 'The previous version is still installed' /tmp/broken.log
    [[ $(echo /opt/shiritori/releases/*) == "$before" ]]
    [[ $(readlink /opt/shiritori/current) == "$before" ]]
    [[ -z $(sql '.tables from_the_broken_version') ]]
    plays_as_the_service $((sessions + 1))
}

from_bundle() {
    bash "/media/USB DISK/provisioning/install.sh"
    plays_as_the_service 1
    serves_https shiritori
}

"$1"
