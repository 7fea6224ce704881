#!/bin/bash
# `mixer.sh CARD` unmutes a card's outputs and sets them to 0 dB, as alsa-utils starts most at -20 dB.
# The table has a volume of its own, which can only turn the sound down.
set -uo pipefail
# These feed an input to the speaker, and would howl.
NOT_OUTPUTS="Mic|Sidetone|Capture|Input|Loopback|Monitor|Line'|Line In|Aux|CD|Video|'Phone|Beep"

mixer=(amixer --card "$1")
"${mixer[@]}" scontrols | sed 's/^Simple mixer control //' | grep -vE "$NOT_OUTPUTS" |
    while read -r control; do
        can=$("${mixer[@]}" sget "$control" | grep Capabilities:)
        [[ $can != *pswitch* ]] || "${mixer[@]}" --quiet sset "$control" playback unmute
        [[ $can == *pvolume* ]] || continue
        # Some cards know no decibels, and some count them up from silence.
        if ! level=$("${mixer[@]}" sset "$control" playback 0dB 2>&1) ||
            [[ $level =~ Playback\ -?[0-9]+\ \[0%\] ]]; then
            "${mixer[@]}" --quiet sset "$control" playback 100%
        fi
    done
exit 0
