#!/bin/sh
# The calls that the reference made when this task was exported.
exec python3 -I "$(dirname "$0")/replay.py" "$(dirname "$0")/calls.json"
