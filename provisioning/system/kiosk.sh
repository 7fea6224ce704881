#!/bin/bash
# `kiosk.sh address`, as root, prints the table's address with its key.
# `kiosk.sh` shows the page at the address that the unit saved, and nothing else.
set -euo pipefail

if [[ ${1-} == address ]]; then
    set -a
    # shellcheck source=/dev/null
    source /opt/shiritori/current/environment
    cd /
    exec setpriv --reuid shiritori --regid shiritori --init-groups \
        env HOME="$SHIRITORI_HOME" /opt/shiritori/current/bin/python -c '
from shiritori_core.settings import load_settings
from shiritori_core.screen_address import screen_address
print(screen_address(load_settings()))'
fi

address=$(<"$HOME/address")
# The page reconnects by itself, but only once it has loaded.
until curl --silent --noproxy '*' --max-time 5 -o /dev/null "${address%%\?*}"; do sleep 1; done

# shellcheck source=/dev/null
source /opt/shiritori/current/choices
turns=$(((360 - ${rotate:-0}) % 360 / 90)) # Wayland counts them anticlockwise
before_browser=(--)
if ((turns)) && [[ $(cage -h 2>&1) == *" -r"* ]]; then # Debian 12's Cage
    for ((; turns; turns--)); do before_browser=(-r "${before_browser[@]}"); done
elif ((turns)); then
    # kanshi also turns a screen that comes back after being switched off.
    printf 'profile {\n output * transform %s\n}\n' $((turns * 90)) >"$HOME/kanshi.conf"
    before_browser+=(sh -c 'kanshi --config ~/kanshi.conf & exec "$@"' -)
fi
# -s lets Ctrl+Alt+F2 reach a login. HOME is in memory, so a pulled plug leaves no "restore pages?".
exec cage -s "${before_browser[@]}" \
    chromium --ozone-platform=wayland --kiosk --no-first-run --noerrdialogs \
    --disable-background-networking --disable-component-update --disable-pinch \
    --disable-features=OverscrollHistoryNavigation --disk-cache-size=20000000 --lang=ja \
    --password-store=basic --autoplay-policy=no-user-gesture-required "$address"
