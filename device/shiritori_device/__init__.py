"""The table. Only `shiritori_device.api` is public; every other module is internal."""

import os

# onnxruntime reads this when it is first imported, and otherwise sends telemetry.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# NumPy's threads spin after each small product, on the cores that Whisper needs next.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
