#!/bin/sh
HF_HUB_OFFLINE=1 exec /opt/tiltyard/venv/bin/python -m tiltyard.interop.harbor_export.world.verifier
