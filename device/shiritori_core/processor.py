"""A plain message in place of "Illegal instruction".

What the wheels need of a processor changes with their versions, and few of them say. So we keep no
list of instructions, and explain the fault when it happens.
"""

import ctypes
import os
import signal

TOO_OLD = (
    b"Error: This processor lacks an instruction that one of the program's libraries needs. "
    b"Use a Raspberry Pi 5, or a PC with AVX. A virtual machine must pass AVX on to its guest.\n"
)


def _explain(_signal: int) -> None:
    os.write(2, TOO_OLD)
    os._exit(1)


_HANDLER = ctypes.CFUNCTYPE(None, ctypes.c_int)(_explain)  # kept, since C holds its address


def explain_illegal_instructions() -> None:
    # A handler set through Python's `signal` would wait for the instruction to finish, for ever.
    ctypes.CDLL(None).signal(signal.SIGILL, _HANDLER)
