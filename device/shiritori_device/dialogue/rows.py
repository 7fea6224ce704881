"""The groups of phases now stand in `state.py`."""

from shiritori_device.dialogue.state import RESTING, STOPPED

__all__ = ["RESTING", "STOPPED"]
