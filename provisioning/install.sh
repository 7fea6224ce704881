#!/bin/bash
# Turns 64-bit Raspberry Pi OS or Debian, 12 or 13, into the device. Run again, it upgrades.
# In a bundle that bundle.sh made, it needs no network.
set -euo pipefail
umask 022
export PATH=$PATH:/usr/sbin:/sbin PIP_DISABLE_PIP_VERSION_CHECK=1

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=provisioning/packages.sh
source "$SOURCE/provisioning/packages.sh"

PREFIX=/opt/shiritori
CURRENT=$PREFIX/current
MODELS=$PREFIX/models
DATA=/var/lib/shiritori
DATABASE=$DATA/shiritori.db
NEEDED_MB=3000
START_TRIES=180
FIRMWARE=/boot/firmware/config.txt
# For each clockwise turn of the picture, libinput's way from the glass to the page.
declare -A TOUCH=([0]="1 0 0 0 1 0" [90]="0 1 0 -1 0 1" [180]="-1 0 1 0 -1 1" [270]="0 -1 1 1 0 0")
USAGE="Usage: install.sh [OPTION...]
  --name NAME       the device's address is https://NAME.local (first time: shiritori)
  --no-kiosk        the device has no screen of its own; a tablet is used (undo: --kiosk)
  --rotate DEGREES  turns the picture and its touches clockwise: 0, 90, 180 or 270
  --hub             this table is also the hub of the home's other tables (undo: --no-hub)
  --hub-only        a hub with no table, and so with no screen and no speech models
  --charge-battery  only if the Pi 5's clock battery is rechargeable (undo: --no-charge-battery)
An upgrade keeps the earlier choices."

step() { printf '\n== %s\n' "$*"; }
from_bundle() { [[ -d $SOURCE/wheels ]]; }
systemd_runs() { [[ -d /run/systemd/system ]]; }
as_service() { (cd / && setpriv --reuid shiritori --regid shiritori --init-groups "$@"); }
has_table() { [[ $hub != only ]]; }
has_kiosk() { has_table && [[ $kiosk == yes ]]; }

choices_of() {
    name=shiritori kiosk=yes rotate=0 hub=no
    # shellcheck source=/dev/null
    [[ ! -f $1/choices ]] || source "$1/choices"
}

read_choices() {
    choices_of "$CURRENT"
    charge=''  # the firmware's own file remembers this one
    while (($#)); do
        case $1 in
            --name) name=${2-} && { shift || true; } ;;
            --name=*) name=${1#*=} ;;
            --kiosk) kiosk=yes ;;
            --no-kiosk) kiosk=no ;;
            --rotate) rotate=${2-} && { shift || true; } ;;
            --rotate=*) rotate=${1#*=} ;;
            --hub) hub=yes ;;
            --hub-only) hub=only ;;
            --no-hub) hub=no ;;
            --charge-battery) charge=yes ;;
            --no-charge-battery) charge=no ;;
            -h | --help) echo "$USAGE" && exit ;;
            *) die "unknown option $1. Try --help." ;;
        esac
        shift || true
    done
    name=${name,,} && name=${name%.local}
    LC_ALL=C grep -qxzE '[a-z0-9]([a-z0-9-]{0,38}[a-z0-9])?' <(printf %s "$name") ||
        die "a name is 1 to 40 ASCII letters, digits and hyphens, such as shiritori-2f."
    [[ $rotate =~ ^(0|90|180|270)$ ]] || die "--rotate takes 0, 90, 180 or 270."
    [[ $charge != yes || -f $FIRMWARE ]] || die "--charge-battery is for a Raspberry Pi 5."
}

check_machine() {
    ((EUID == 0)) || die "run this with sudo."
    command -v dpkg >/dev/null || die "this needs Raspberry Pi OS or Debian."
    [[ $(dpkg --print-architecture) =~ ^(arm64|amd64)$ ]] || die "this needs a 64-bit system."
    mkdir -p "$PREFIX/releases" "$MODELS"
    exec 9<"$PREFIX"
    flock --nonblock 9 || die "another installation is running."
    (($(df --output=avail -m "$PREFIX" | tail -n 1) >= NEEDED_MB)) ||
        die "this needs $NEEDED_MB MB free under $PREFIX."
}

open_bundle() {
    step "Checking the bundle"
    (cd "$SOURCE" && sha256sum --check --quiet SHA256SUMS) ||
        die "the bundle is damaged or incomplete. Copy it again."
    [[ $(<"$SOURCE/made-for") == "$(platform)" ]] ||
        die "the bundle is for $(<"$SOURCE/made-for"), and this is $(platform)."
    # A link, because a stick's name may hold a space.
    ln -s "$SOURCE/debs" "$work/debs"
    mkdir -p "$work/lists/partial"
    echo "deb [trusted=yes] file:$work/debs ./" >"$work/sources.list"
    APT_OPTIONS=(
        -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$work/lists" -o APT::Sandbox::User=root
    )
}

prepare_system() {
    step "System packages and users"
    local packages=("${DEVICE_PACKAGES[@]}")
    ! has_kiosk || packages+=("${KIOSK_PACKAGES[@]}")
    [[ $hub == no ]] || packages+=("${HUB_PACKAGES[@]}")
    need_packages "${packages[@]}"
    id shiritori &>/dev/null ||
        useradd --system --home-dir "$DATA" --groups audio --shell /usr/sbin/nologin shiritori
    if has_table && has_gpio; then
        usermod --append --groups gpio shiritori
        need_packages "${GPIO_PACKAGES[@]}" || echo "Going on without the contact for calls."
    fi
    # The browser has a user of its own, which cannot read the records.
    id shiritori-kiosk &>/dev/null ||
        useradd --system --home-dir /run/shiritori-kiosk --shell /usr/sbin/nologin shiritori-kiosk
    install -d -o shiritori -g shiritori -m 700 "$DATA"
}

build_program() {
    step "The program"
    /usr/bin/python3 -m venv "$release"
    local pip=("$release/bin/pip" --no-cache-dir --quiet) wheels=$SOURCE/wheels index=()
    if from_bundle; then
        index=(--no-index --find-links "$wheels")
    else
        wheels=$work
        "${pip[@]}" wheel --no-deps --wheel-dir "$wheels" "$SOURCE"
    fi
    # The constraints go by a plain path: pip reads that option as a URL.
    cp "$SOURCE/provisioning/constraints.txt" "$release/"
    "${pip[@]}" install "${index[@]}" --only-binary :all: -c "$release/constraints.txt" \
        "$wheels"/shiritori-*.whl
}

write_choices() {
    cp -r --no-preserve=mode "$SOURCE/provisioning/system" "$release/"
    sed -i "s/@MATRIX@/${TOUCH[$rotate]}/" "$release/system/touch.rules"
    ((rotate)) || rm "$release/system/touch.rules"  # the screen may bring a calibration of its own
    printf '%s\n' "name=$name" "kiosk=$kiosk" "rotate=$rotate" "hub=$hub" >"$release/choices"
    cat >"$release/environment" <<END
SHIRITORI_HOME=$DATA
SHIRITORI_MODELS=$MODELS
SHIRITORI_DASHBOARD_URL=https://$name.local
SHIRITORI_TABLE_URL=https://$name.local:8443
SHIRITORI_DASHBOARD_PORT=8080
SHIRITORI_TABLE_PORT=8765
SERVE_OPTIONS=$([[ $hub == no ]] || echo --hub)
END
}

install_models() {
    step "The speech models"
    local model profile
    for model in "$SOURCE"/models/*/; do
        if from_bundle && [[ ! -d $MODELS/$(basename "$model") ]]; then
            rm -rf "$MODELS/.copy" && cp -r "$model" "$MODELS/.copy" && sync "$MODELS"/.copy/*
            mv "$MODELS/.copy" "$MODELS/$(basename "$model")"
        fi
    done
    # Both, since the service can't write here, and a slow board may have no network by then.
    for profile in standard light; do
        SHIRITORI_HEARING_PROFILE=$profile SHIRITORI_HOME=$work/setup SHIRITORI_MODELS=$MODELS \
            "$release/bin/shiritori" setup
    done
    chmod -R u=rwX,go=rX "$MODELS"
}

rehearse() {
    step "A spoken game, on empty records"
    install -d -o shiritori -g shiritori "$work/rehearsal"
    as_service env HOME="$work/rehearsal" SHIRITORI_HOME="$work/rehearsal" \
        SHIRITORI_MODELS="$MODELS" timeout 600 "$release/bin/shiritori" simulate --turns 1 --seed 1
}

keep_records() {
    [[ -f $DATABASE ]] || return 0
    # Named as the program names the copies it keeps, so that erasing a resident reaches it.
    local copy
    copy=$DATABASE.upgrade.$(date -u +%Y%m%dT%H%M%SZ).$(basename "$release")
    as_service sqlite3 -cmd ".timeout 20000" "$DATABASE" ".backup $copy" ||
        { rm -f "$copy"* && die "the records could not be copied."; }
    kept=$copy
    echo "The records as they were: $kept"
}

# Also goes back to an older version, which has fewer files and choices.
switch_to() {
    local version=$1 system=$1/system rules
    choices_of "$version"
    sync
    ln -sfn "$version" "$CURRENT.next" && mv -T "$CURRENT.next" "$CURRENT"
    rm -f /etc/systemd/system/{,multi-user.target.wants/}shiritori-*.service
    install -m 644 -t /etc/systemd/system "$system"/*.service
    install -D -m 644 "$system/journald.conf" /etc/systemd/journald.conf.d/shiritori.conf
    install -D -m 644 "$system/clock.rules" /etc/polkit-1/rules.d/50-shiritori.rules
    for rules in "$system"/{usb-stick,sound,touch}.rules; do
        [[ ! -f $rules ]] || sed "s/@UID@/$(id -u shiritori)/" "$rules"
    done | install -D -m 644 /dev/stdin /etc/udev/rules.d/90-shiritori.rules
    install -D -m 644 "$system/sound.conf" /etc/modprobe.d/shiritori.conf
    install -D -m 644 "$system/chromium.json" /etc/chromium/policies/managed/shiritori.json
    sed -i -E "s/^#?host-name=.*/host-name=$name/" /etc/avahi/avahi-daemon.conf
    install -m 755 "$system/command.sh" /usr/local/bin/shiritori
    install -m 755 "$system/command.sh" /usr/local/bin/shiritori-dashboard
    # Debian's own Caddy waits for a network and would take port 80, and the hub runs its own broker.
    debians=(caddy.service)
    [[ $hub == no ]] || debians+=(mosquitto.service)
    programs=(shiritori-dashboard.service shiritori-https.service)
    # By this file the dashboard knows that there is a table beside it.
    if has_table; then programs+=(shiritori-table.service); else rm -f "$DATA/screen.key"; fi
    systemctl --quiet disable "${debians[@]}"
    systemctl --quiet enable "${programs[@]}" avahi-daemon.service
    ! has_kiosk || systemctl --quiet enable shiritori-kiosk.service
    sync
}

stop_programs() {
    if systemd_runs && [[ -e $CURRENT ]]; then
        systemctl stop shiritori-{kiosk,https,table,dashboard}.service
    fi
    ((${#on_trial[@]})) || return 0
    kill "${on_trial[@]}" 2>/dev/null || true
    wait "${on_trial[@]}" || true
    on_trial=()
}

start_programs() {
    if systemd_runs; then
        systemctl daemon-reload
        systemctl stop "${debians[@]}"
        systemctl restart systemd-journald.service avahi-daemon.service
        journalctl --flush
        udevadm control --reload && udevadm trigger --settle --subsystem-match=input
        local card
        for card in /dev/snd/controlC*; do
            [[ ! -e $card || ! -f $CURRENT/system/mixer.sh ]] ||
                systemctl start "shiritori-mixer@${card##*C}.service"
        done
        systemctl restart "${programs[@]}"
        ! has_kiosk || systemctl --no-block restart shiritori-kiosk.service
    else  # an image that is being prepared: they run only for as long as it takes to ask them
        /usr/local/bin/shiritori-dashboard serve >/dev/null 9<&- &
        on_trial=($!)
        if has_table; then
            /usr/local/bin/shiritori run --no-dashboard >/dev/null 9<&- &
            on_trial+=($!)
        fi
    fi
    ! has_table || await_page "$(bash "$CURRENT/system/kiosk.sh" address)"
    await_page http://127.0.0.1:8080/
    systemd_runs || stop_programs
}

# Counts tries and not seconds, because a Pi's clock may jump when it first finds a time server.
await_page() {
    local pid tries=$START_TRIES
    until curl --silent --fail --location --cookie '' --noproxy '*' -m 20 -o /dev/null "$1"; do
        for pid in "${on_trial[@]}"; do
            kill -0 "$pid" 2>/dev/null || die "the table or the dashboard stopped as it started."
        done
        ((tries-- > 0)) || die "${1%%\?*} does not answer."
        sleep 1
    done
}

# Runs at every exit. Unless the new version is in and answering, it puts the old one back.
finish() {
    local status=$?
    set +e
    trap '' INT HUP PIPE
    trap : TERM  # not ignored, or the programs started here would ignore it too
    rm -rf "$work"
    [[ $stage != installed ]] || exit
    if [[ $stage == switching ]]; then
        stop_programs
        [[ -n $previous ]] || die "the installation failed. Mend the cause and run it again."
        step "Going back to the previous version"
        [[ -z $kept ]] || as_service sqlite3 -cmd ".timeout 20000" "$DATABASE" ".restore $kept" ||
            echo "The records could not be put back. They are in $kept" >&2
        switch_to "$previous"
        (trap 'systemd_runs || stop_programs' EXIT; start_programs) ||
            die "the previous version does not start either."
    fi
    [[ -z $release ]] || rm -rf "$release"
    [[ -z $previous ]] || echo "The upgrade failed. The previous version is still installed." >&2
    exit $((status ? status : 1))
}

tidy() {
    find "$PREFIX/releases" -mindepth 1 -maxdepth 1 ! -path "$release" -exec rm -rf {} +
    [[ -z $kept ]] || find "$DATA" -maxdepth 1 -path "$DATABASE.upgrade.*" ! -path "$kept*" -delete
}

# Charging a battery that isn't made for it can burst it, so this is never a default.
set_charging() {
    [[ -n $charge && -f $FIRMWARE ]] || return 0
    sed -i '/^dtparam=rtc_bbat_vchg=/d' "$FIRMWARE"
    [[ $charge == no ]] || printf '\n[all]\ndtparam=rtc_bbat_vchg=3000000\n' >>"$FIRMWARE"
    sync "$FIRMWARE"
}

say_what_next() {
    step "Installed"
    echo "Dashboard:            https://$name.local"
    hostname --all-ip-addresses | tr ' ' '\n' | sed -nE 's|^[0-9.]+$|  or, by number:      https://&|p'
    echo "Certificate to trust: http://$name.local/certificate"
    echo "First-run code:       on the device's screen, or journalctl -u shiritori-dashboard"
    if [[ -z $previous || -n $charge ]] && has_table; then
        echo "Restart the device once. Then check it with: sudo shiritori doctor"
    fi
}

main() {
    read_choices "$@"
    check_machine
    previous=$(readlink -e "$CURRENT" || true)
    release='' kept='' stage=building on_trial=()
    work=$(mktemp -d /var/tmp/shiritori-install.XXXXXX)
    chmod 755 "$work"
    trap finish EXIT
    trap 'exit 1' INT TERM HUP

    ! from_bundle || open_bundle
    prepare_system
    # Each version has a folder of its own, so building one never touches the one in use.
    release=$(mktemp -d "$PREFIX/releases/XXXXXXXX")
    chmod 755 "$release"
    build_program
    write_choices
    if has_table; then
        install_models
        rehearse
    fi

    step "Switching to the new version"
    stage=switching
    stop_programs
    keep_records
    switch_to "$release"
    start_programs
    stage=installed
    tidy
    set_charging
    say_what_next
}

[[ ${BASH_SOURCE[0]} != "$0" ]] || main "$@"
