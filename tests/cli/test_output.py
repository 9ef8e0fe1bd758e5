import io
import json
import tracemalloc

import pytest
import typer

from tiltyard import InfrastructureError
from tiltyard.cli.output import Output, command_output


@pytest.mark.parametrize("count", [0, 1, 3])
def test_an_iterator_is_written_as_a_list(count):
    stream, items = io.StringIO(), ({"seed": number} for number in range(count))
    Output(stream, as_json=True).document({"run": "a", "items": items, "sum": {}})
    whole = {"run": "a", "items": [{"seed": number} for number in range(count)], "sum": {}}
    assert stream.getvalue() == json.dumps(whole) + "\n"


def test_a_long_list_is_never_whole_in_memory(tmp_path):
    with open(tmp_path / "out", "w") as stream:
        tracemalloc.start()
        Output(stream, as_json=True).document({"items": ("x" * 10_000 for _ in range(2000))})
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert 4 * peak < 20e6 < (tmp_path / "out").stat().st_size


def test_a_list_that_fails_half_way_leaves_only_the_error(capfd):
    def episodes():
        yield {"seed": 0}
        raise InfrastructureError("The store is gone.")

    with pytest.raises(typer.Exit), command_output(as_json=True) as output:
        output.document({"run": "a", "episodes": episodes()})
    assert json.loads(capfd.readouterr().out) == {"error": "The store is gone."}
