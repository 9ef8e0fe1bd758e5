import io
import json

import pytest

from tiltyard.cli.output import Output


@pytest.mark.parametrize("count", [0, 1, 3])
def test_an_iterator_is_written_as_a_list_one_item_at_a_time(count):
    stream = io.StringIO()

    def items():
        for number in range(count):
            assert stream.getvalue().count("seed") == number
            yield {"seed": number}

    Output(stream, as_json=True).document({"run": "a", "items": items(), "sum": {}})
    whole = {"run": "a", "items": [{"seed": number} for number in range(count)], "sum": {}}
    assert stream.getvalue() == json.dumps(whole) + "\n"
