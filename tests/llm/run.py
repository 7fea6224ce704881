"""`make test-llm`: plays on a free theme against a real OpenAI-compatible server on loopback.

The server is `transformers serve`. It needs PyTorch, so it gets an environment of its own in the
user's cache folder, or in the folder given as the argument.
"""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import platformdirs

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
PACKAGES = ("torch==2.13.0", "transformers[serving]", "requests", "pillow")
START_SECONDS = 300
ONE_THREAD = {"OMP_NUM_THREADS": "1"}  # On a busy machine, more threads only wait for each other.


def install(folder):
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
        (folder / "ready").touch()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(server, port, log):
    end = time.monotonic() + START_SECONDS
    while server.poll() is None and time.monotonic() < end:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(1)
    sys.exit(f"The server didn't start. See {log}.")


def main():
    default = platformdirs.user_cache_path("shiritori") / "llm-server"
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else default
    install(folder)
    port, log = free_port(), folder / "server.log"
    serve = [
        folder / "bin/transformers",
        "serve",
        "--dtype",
        "float32",
        MODEL,
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    with (
        log.open("w") as output,
        subprocess.Popen(
            serve, env=os.environ | ONE_THREAD, stdout=output, stderr=output
        ) as server,
    ):
        try:
            wait_for(server, port, log)
            game = [sys.executable, "-m", "pytest", "-s", Path(__file__).with_name("real_game.py")]
            where = {"TEST_LLM_URL": f"http://127.0.0.1:{port}/v1", "TEST_LLM_MODEL": MODEL}
            return subprocess.run(game, env=os.environ | where, check=False).returncode
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
