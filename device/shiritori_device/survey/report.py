"""Puts the report together. It takes no text from the records, the logs or the settings."""

from shiritori_core.health import Check
from shiritori_core.settings import Settings
from shiritori_device.checks import printed_by
from shiritori_device.survey import machine

LEVELS_SECONDS = 90
MODELS_NEED_MIB = 1200  # a second copy of them must not push the table out of memory


def report(settings: Settings, checks: list[Check]) -> dict[str, object]:
    findings = {check.id: check.finding for check in checks}
    return {
        "board": machine.board(),
        "versions": machine.versions(),
        "services": machine.services(),
        "memory_mib": machine.memory(),
        "heat_before": machine.heat(),
        "hearing_profile": settings.hearing_profile,
        "checks": [_without_text(check) for check in checks],
        "sound_cards": machine.sound_cards(),
        "levels_db": _levels(findings),
        "seconds": _timings(settings, findings),
        "heat_after": machine.heat(),
    }


def _without_text(check: Check) -> dict[str, object]:
    """Text among the figures, such as a folder or the cause of a fault, might hold a name."""
    numbers = {name: each for name, each in check.figures.items() if not isinstance(each, str)}
    return {"id": check.id, "status": check.status, "finding": check.finding, **numbers}


def _levels(findings: dict[str, str]) -> object:
    if "in_use" in findings.values():
        return "skipped: a game is on"
    if findings.get("microphone") == "missing":
        return "skipped: there is no microphone"
    levels = printed_by("shiritori_device.survey.levels", LEVELS_SECONDS, quiet=False)
    return levels or "failed: the sound card hung or broke"


def _timings(settings: Settings, findings: dict[str, str]) -> object:
    if "in_use" in findings.values():
        return "skipped: a game is on"
    if machine.memory().get("available", MODELS_NEED_MIB) < MODELS_NEED_MIB:
        return "skipped: too little memory is free"
    from shiritori_device.survey.timings import timings

    return timings(settings)
