import os

import pytest

from tiltyard import Action, Image, Mount, Toolbox, open_sandbox
from tiltyard.sandbox.tools import ShellTools


@pytest.fixture
async def call():
    async with open_sandbox() as box:
        tools = Toolbox(ShellTools(box).all())
        yield lambda name, **arguments: tools.call(Action(name=name, arguments=arguments))


async def test_the_shell_is_bash_and_says_how_a_command_ended(call):
    result = await call("bash", command="echo {1..3}; echo bad >&2; exit 4")
    assert result.text == "1 2 3\nbad\n[exit code 4]"
    result = await call("bash", command="echo so far; sleep 30", timeout_seconds=1)
    assert result.text == "so far\n[timed out after 1 s]"
    flood = (await call("bash", command="seq 1000000")).text
    assert flood.startswith("1\n2\n") and flood.endswith("\n1000000") and "truncated" in flood
    assert len(flood) < 20_000


async def test_where_bash_cannot_be_run_the_shell_is_sh(tmp_path):
    (tmp_path / "bash").touch(0o644)
    over_bash = Mount(source=tmp_path / "bash", target=os.path.realpath("/bin/bash"))
    async with open_sandbox(mounts=[over_bash]) as box:
        assert await ShellTools(box).bash("echo $0") == "/bin/sh"


@pytest.mark.parametrize(
    ("name", "arguments", "told"),
    [
        ("bash", {"command": "a\0b"}, "NUL"),
        ("bash", {"command": "#" * 200_000}, "too long"),
        ("bash", {"command": "true", "timeout_seconds": 0}, "timeout_seconds"),
        ("read_file", {"path": "/etc/passwd"}, "leads out"),
        ("read_file", {"path": "missing"}, "No such file"),
        ("write_file", {"path": ".", "content": ""}, "directory"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_wrong_call_is_explained(call, name, arguments, told):
    assert told in (await call(name, **arguments)).text


async def test_an_edit_needs_one_match_and_keeps_the_rest(call):
    await call("bash", command=r"printf 'a a b\377\r\n' > f; chmod 755 f")
    assert "2 times" in (await call("edit_file", path="f", old="a", new="x")).text
    await call("edit_file", path="f", old="b", new="c")
    check = r"printf 'a a c\377\r\n' | cmp - f && test -x f && echo same"
    assert (await call("bash", command=check)).text == "same"


async def test_a_long_file_is_read_in_pieces_that_join_up(call):
    await call("bash", command="seq 5000 > f")
    *first, note = (await call("read_file", path="f")).text.split("\n")
    assert note == f"[truncated: go on with start_line={len(first) + 1}]"
    rest = (await call("read_file", path="f", start_line=len(first) + 1)).text.split()
    assert first + rest == [str(n) for n in range(1, 5001)]


async def test_an_image_is_shown_as_one(call):
    await call("bash", command=r"printf '\211PNG\r\n\032\nrest' > f")
    assert (await call("read_file", path="f")).parts == (Image(data=b"\x89PNG\r\n\x1a\nrest"),)
