"""What several forms share."""


def single_spaced(text: str | None) -> str:
    return " ".join((text or "").split())
