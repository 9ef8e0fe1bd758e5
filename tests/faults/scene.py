"""Real processes in a folder of their own, and the one check that follows every fault."""

import contextlib
import os
import re
import resource
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

from tests.processes import COMMAND, wait_for
from tiltyard import Store, UsageError

HERE = Path(__file__).parent
PROJECT = (HERE / "errands/project.py", "--agent", f"py:{HERE}/errands/project.py:Worker")
DAWDLING = (*PROJECT[:2], PROJECT[2].replace(":Worker", ":Dawdler"))
JOB = (HERE / "errands/job.py", "--agent", "reference")

_DIES_WITH_THE_TEST = ("setpriv", "--pdeathsig", "KILL")
_REPORTED = re.compile(r"(?m)^\[\d+/\d+\] (\S+): reward ")
_IN_A_STORE = re.compile(r"tiltyard\.db(-wal|-shm|-journal)?|locks/.*|blobs/\w\w/\w{62}")


class Scene:
    """Every agent here earns 1 unless it is disturbed.

    What the commands start is known by a limit that Linux ignores, since that is inherited even
    where the environment is cleared and the parent is gone.
    """

    cgroups = Path("/sys/fs/cgroup")
    patience_seconds = 30

    def __init__(self, folder):
        self.folder, self.store, self.tmp = folder, folder / "disk/runs", folder / "tmp"
        self.tmp.mkdir()
        self.store.parent.mkdir()
        self._mark = 2**20 + secrets.randbits(30)
        self._log = folder / "log"
        self._log.touch()
        self._commands, self._graded = [], {}
        self._cgroups_before = self._cgroups()
        self._holder, self._own_disk = None, None

    def spawn(self, *argv, **options):
        def prepare():
            resource.setrlimit(psutil.RLIMIT_LOCKS, (self._mark, self._mark))
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        enter = ["nsenter", "--mount", "--target", self._holder.pid] if self._holder else []
        with self._log.open("a") as log:
            process = subprocess.Popen(
                list(map(str, [*enter, *_DIES_WITH_THE_TEST, *argv])),
                env={**os.environ, "TMPDIR": str(self.tmp)},
                preexec_fn=prepare,
                start_new_session=True,
                **{"stdout": subprocess.DEVNULL, "stderr": log, **options},
            )
        self._commands.append(process)
        return process

    def command(self, *arguments, **options):
        return self.spawn(*COMMAND, *arguments, **options)

    def run(self, episodes, *arguments, **options):
        where = ("--seeds", f"0-{episodes - 1}", "--out", self.store)
        return self.command("run", *arguments, *where, **options)

    def finish(self, episodes, *arguments):
        """Resume with no fault, which must give each episode once."""
        assert self.run(episodes, *arguments, "--resume").wait() == 0, self.said[-3000:]
        played = self.check()
        assert sorted(episode.task.seed for episode in played) == list(range(episodes))
        assert all(episode.grade for episode in played)

    @property
    def said(self):
        return self._log.read_text()

    def reported(self):
        """The episodes whose reward a runner has printed."""
        return set(_REPORTED.findall(self.said))

    def wait_until(self, process, condition):
        wait_for(lambda: condition() or process.poll() is not None, 200)
        assert process.poll() is None, f"It ended before the fault.\n{self.said[-3000:]}"

    def wait_for_episodes(self, process, count):
        """Until so many more have been reported."""
        wanted = len(self.reported()) + count
        self.wait_until(process, lambda: len(self.reported()) >= wanted)

    def wait_for_a_dawdler(self, process):
        """Until an agent has begun its work and has most of it still to do."""

        def is_dawdling(each):
            with contextlib.suppress(psutil.Error):
                return each.cmdline() == ["sleep", "2"]

        self.wait_until(process, lambda: any(map(is_dawdling, self.processes())))

    def processes(self):
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error, OSError):
                limits = Path(f"/proc/{process.pid}/limits").read_text()
                is_ours = re.search(rf"Max file locks +{self._mark} ", limits)
                if is_ours and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found

    def sandboxes(self):
        """The first process of each."""
        found = []
        for process in self.processes():
            with contextlib.suppress(OSError):
                if re.search(r"NSpid:.*\t1\n", Path(f"/proc/{process.pid}/status").read_text()):
                    found.append(process)
        return found

    def give_own_disk(self, folder):
        """Later commands see a small tmpfs there, in a mount namespace that only they share."""
        script = 'mount -t tmpfs -o size=16m,nr_inodes=2000 none "$0" && echo && read end'
        self._holder = subprocess.Popen(
            ["unshare", "--mount", "sh", "-c", script, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self._holder.stdout.readline()
        self._own_disk = folder

    @contextlib.contextmanager
    def full_disk(self, but_for_bytes=0, inodes=False):
        filler = self.inside(self._own_disk) / "filler"
        assert filler.parent.stat().st_dev != self.folder.stat().st_dev
        filler.mkdir()

        def top_up():
            with contextlib.suppress(OSError), open(filler / "blocks", "ab", buffering=0) as blocks:
                for _ in range(4097):
                    blocks.write(bytes(4096))
            with contextlib.suppress(OSError):
                for _ in range(2000 * inodes):
                    (filler / secrets.token_hex(8)).touch()

        top_up()
        os.truncate(filler / "blocks", max(0, (filler / "blocks").stat().st_size - but_for_bytes))
        yield top_up
        shutil.rmtree(filler)

    def inside(self, path):
        return Path(f"/proc/{self._holder.pid}/root{path}") if self._holder else path

    def check(self):
        """Nothing is left, lost, doubled or turned into a 0. Gives the stored episodes."""
        deadline = time.monotonic() + self.patience_seconds
        while (left := self._leftovers()) and time.monotonic() < deadline:
            time.sleep(0.02)
        assert not left, f"left behind: {left}"
        assert "Traceback" not in self.said, self.said[self.said.find("Traceback") :][:5000]
        episodes = []
        with self._copy_of_store() as store:
            for episode in store.episodes() if store else ():
                episodes.append(episode)
                if episode.grade:
                    self._check_graded(episode, store)
        lost = (self.reported() | set(self._graded)) - {e.id for e in episodes if e.grade}
        assert not lost, f"lost: {lost}"
        return episodes

    def close(self):
        for process in self.processes():
            with contextlib.suppress(psutil.Error):
                process.kill()
        for command in self._commands:
            with command:
                command.wait()
        if self._holder:
            self._holder.communicate()

    def _check_graded(self, episode, store):
        assert episode.reward == 1, f"a fault was graded: {episode!r}"
        if episode.id in self._graded:
            assert episode == self._graded[episode.id], f"doubled: {episode.id} was played again"
            return
        moves = [step.number for step in store.steps(episode.id) if step.move]
        whole = list(range(1, episode.steps + 1))
        assert moves == whole, f"lost or doubled: {episode.id} has the steps {moves}"
        self._graded[episode.id] = episode

    @contextlib.contextmanager
    def _copy_of_store(self):
        """Opening the store itself would mend it for the next runner."""
        with tempfile.TemporaryDirectory() as copy, contextlib.ExitStack() as stack:
            store = None
            if self.inside(self.store).exists():
                shutil.copytree(self.inside(self.store), copy, dirs_exist_ok=True)
                with contextlib.suppress(UsageError):  # it was never made whole
                    store = stack.enter_context(Store(copy))
            yield store

    def _leftovers(self):
        store = self.inside(self.store)
        stored = (str(path.relative_to(store)) for path in store.rglob("*") if path.is_file())
        table = Path(f"/proc/{self._holder.pid if self._holder else 'self'}/mountinfo").read_text()
        mounts = {Path(line.split()[4]) for line in table.splitlines()} - {self._own_disk}
        left = {
            "process": self.processes(),
            "mount": [path for path in mounts if path.is_relative_to(self.folder)],
            "cgroup": self._cgroups() - self._cgroups_before,
            "folder": list(self.inside(self.tmp).iterdir()),
            "file": [name for name in stored if not _IN_A_STORE.fullmatch(name)],
        }
        return {kind: found for kind, found in left.items() if found}

    def _cgroups(self):
        """Tiltyard makes none of its own. A container's is named by its engine."""
        names = re.compile(r"tiltyard|libpod-\w{64}")
        found = set()
        for folder, _, _ in os.walk(self.cgroups):
            with contextlib.suppress(OSError):
                if names.search(Path(folder).name) and not Path(folder, "cgroup.procs").read_text():
                    found.add(folder)
        return found
