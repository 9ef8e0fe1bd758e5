"""Process 1 of the service `shell`. It calls the world, and becomes the program that it is sent."""

import os
import socket
import time

if os.getpid() != 1:
    raise SystemExit("This must be a container's first process: it ends every other.")
line = socket.socket(socket.AF_UNIX)
while line.connect_ex("/run/world/attend.sock"):
    time.sleep(0.1)
connection = socket.recv_fds(line, 1, 1)[1][0]
line.settimeout(None)
command = line.makefile("rb").readline().rstrip(b"\n")
arguments = [bytes.fromhex(word.decode()) for word in command.split(b",")]
for standard in (0, 1):
    os.dup2(connection, standard)
os.close(connection)
os.execvp(arguments[0], arguments)
