"""Run as the image is built, so that no trial needs a network or waits for a build."""

import compileall
import sys
from pathlib import Path

import tiltyard
from tiltyard.jobs.matching import offline
from tiltyard.jobs.toolkit.setup import equip
from tiltyard.sandbox.config import SandboxConfig

if __name__ == "__main__":
    compileall.compile_dir(Path(tiltyard.__file__).parent, quiet=2)
    if "toolkit" in sys.argv:
        equip(SandboxConfig())
    if "matcher" in sys.argv:
        offline.prepare(print)
