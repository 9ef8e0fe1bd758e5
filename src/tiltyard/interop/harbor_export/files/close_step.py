"""Harbor runs this in the world when the agent has stopped."""

import socket
import sys

with socket.socket(socket.AF_UNIX) as line:
    line.connect("/handover/close.sock")
    answer = line.makefile().read()
sys.exit(0 if answer == "ok" else answer or "The world gave no answer.")
