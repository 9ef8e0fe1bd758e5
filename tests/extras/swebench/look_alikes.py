"""Images with the layout of the official ones: conda in /opt/miniconda3, a clone in /testbed."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

import tiltyard
from tests import engines
from tests.debian_engine import DEBIAN
from tiltyard.drivers import swebench

BASE = "localhost/swebench-look-alike:1"
_IN_TESTBED = "source /opt/miniconda3/bin/activate && conda activate testbed"


def build_base(variables):
    steps = [
        "COPY miniconda3 /opt/miniconda3",
        "COPY testbed /opt/miniconda3/envs/testbed",
        "COPY wheels /wheels",
        "ENV PATH=/opt/miniconda3/bin:$PATH",
        'SHELL ["/bin/bash", "-c"]',
        f"RUN {_IN_TESTBED} && python -m pip install --quiet --no-index --no-deps /wheels/*",
    ]
    _build(BASE, DEBIAN, steps, _downloads(), variables)


def build_instance(row, context, install, variables):
    """`context` holds the clone, as `testbed`."""
    name = f"swebench/sweb.eval.x86_64.{row['instance_id'].replace('__', '_1776_')}:latest"
    commit = "git -c user.name=setup -c user.email=setup@localhost commit --allow-empty -qam setup"
    steps = [
        "COPY testbed /testbed",
        "WORKDIR /testbed",
        f"RUN chmod -R 777 . && {_IN_TESTBED} && {install} && {commit}",
    ]
    _build(name, BASE, steps, context, variables)
    return name


def _build(name, base, steps, context, variables):
    (context / "Dockerfile").write_text("\n".join([f"FROM {base}", *steps]))
    command = ["docker", "build", "--network", "none", "--tag", name, context]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def _downloads():
    if not shutil.which("micromamba"):
        engines.unavailable("conda is installed by micromamba, which is missing.")
    folder = tiltyard.cache_folder("test-images") / "swebench"
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if (folder / "whole").exists():
            return folder
        shutil.rmtree(folder, ignore_errors=True)
        for prefix, packages in {
            "/opt/miniconda3": ["python=3.11", "conda=23.11"],
            "/opt/miniconda3/envs/testbed": ["python=3.9", "pip=24.2"],
        }.items():
            places = ["--prefix", folder / Path(prefix).name, "--relocate-prefix", prefix]
            options = ["--quiet", "--yes", "--no-pyc", "--channel", "conda-forge", *places]
            subprocess.run(["micromamba", "create", *options, *packages], check=True)
        pins = Path(swebench.__file__).with_name("sphinx-requirements.txt")
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", folder / "wheels"]
        pip += ["--python-version", "3.9", "--only-binary", ":all:"]
        tox = ["tox==3.28.0", "tox-current-env==0.0.11", "tomli==2.0.1"]
        subprocess.run([*pip, "--requirement", pins, *tox], check=True)
        (folder / "whole").touch()
    return folder
