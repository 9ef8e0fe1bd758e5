"""The system calls that a bubblewrap sandbox may not make, as a classic BPF program."""

import errno
import functools
import platform
import struct

from tiltyard.core.errors import SandboxError

_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
_CLONE, _UNSHARE, _PRLIMIT = (56, 220), (272, 97), (302, 261)
_ABSENT = {
    "add_key": (248, 217),  # the three key calls would reach the user's keyring on the host
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    "clone3": (435, 435),  # a filter cannot read its flags; libc falls back to clone
}
_CLONE_NEWUSER, _X32_BIT = 0x10000000, 0x40000000
_LOAD, _IF_EQUAL, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x45, 0x06
_NUMBER, _ARCHITECTURE, _FIRST_ARGUMENT = 0, 4, 16
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000


@functools.cache
def program() -> bytes:
    """Also refuses new user namespaces, whose own mounts would escape the disk limit, and
    changes to the supervisor's resource limits, which would kill it."""
    if platform.machine() not in _MACHINES:
        raise SandboxError(f"Sandboxes need x86-64 or AArch64, not {platform.machine()}.")
    column, architecture = _MACHINES[platform.machine()]
    absent = (_RETURN, 0, 0, _FAIL | errno.ENOSYS)
    code = [(_LOAD, 0, 0, _ARCHITECTURE), (_IF_EQUAL, 1, 0, architecture), absent]
    code += [(_LOAD, 0, 0, _NUMBER), (_IF_ANY_BIT, 0, 1, _X32_BIT), absent]
    for numbers in _ABSENT.values():
        code += [(_IF_EQUAL, 0, 1, numbers[column]), absent]
    for numbers, test, value in (
        (_CLONE, _IF_ANY_BIT, _CLONE_NEWUSER),
        (_UNSHARE, _IF_ANY_BIT, _CLONE_NEWUSER),
        (_PRLIMIT, _IF_EQUAL, 1),
    ):
        code += [(_IF_EQUAL, 0, 4, numbers[column]), (_LOAD, 0, 0, _FIRST_ARGUMENT)]
        code += [(test, 0, 1, value), (_RETURN, 0, 0, _FAIL | errno.EPERM), (_RETURN, 0, 0, _ALLOW)]
    code.append((_RETURN, 0, 0, _ALLOW))
    return b"".join(struct.pack("HBBI", *instruction) for instruction in code)
