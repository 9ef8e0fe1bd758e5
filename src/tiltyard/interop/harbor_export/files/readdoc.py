#!/usr/bin/env -S python3 -IS
"""Runs readdoc, and tells the world when it leaves the pictures in the files unread."""

import contextlib
import json
import os
import socket
import subprocess
import sys

words = sys.argv[1:]
shows_pictures = any(word.startswith(("--o", "--e")) for word in words)
paths = [os.path.relpath(os.path.realpath(word), "/workspace") for word in words]
with socket.socket(socket.AF_UNIX) as line:
    if not shows_pictures:
        with contextlib.suppress(OSError):
            line.connect("/run/world/reading.sock")
            line.sendall(json.dumps(paths).encode() + b"\n")
            line.recv(1)
    status = subprocess.call(["/opt/office/bin/readdoc", *words])
    with contextlib.suppress(OSError):
        line.sendall(b"\n")
        line.recv(1)
sys.exit(status if status >= 0 else 128 - status)
