import signal
import subprocess
import sys

# The limit has the kernel kill it in the middle of the write.
WRITER = """
import pathlib, resource, signal, sys
from tiltyard.runs.blobs import Blobs

signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
Blobs(pathlib.Path(sys.argv[1])).dumps([bytes(4000), bytes(6000)])
"""


def test_a_runner_that_is_killed_as_it_writes_a_blob_leaves_no_part_of_it(tmp_path):
    assert subprocess.run([sys.executable, "-c", WRITER, tmp_path]).returncode == -signal.SIGXFSZ
    assert [file.stat().st_size for file in tmp_path.glob("*/*")] == [4000]
