import os
import shutil

import pytest

import tiltyard
from tests.drivers.hub_stand_in import TOKEN, hub_stand_in
from tests.processes import tiltyard_json
from tiltyard.drivers.officeqa.environment import OfficeQA


def listed(data):
    return [(each.id, each.splits) for each in OfficeQA.read_tasks(data)]


def test_the_folder_its_parent_and_a_file_give_the_questions_with_their_splits(upstream):
    both = [("U1", ("easy", "full")), ("U2", ("pro", "hard", "full"))]
    for data in (upstream, upstream.parent, upstream / "officeqa_full.csv"):
        assert listed(data) == both
    assert listed(upstream / "officeqa_pro.csv") == both[1:]
    assert all(need.ok for need in OfficeQA.needs(upstream))


def test_a_spreadsheets_way_of_saving_is_read(upstream):
    file = upstream / "mine.csv"
    file.write_bytes(
        '\ufeffMy set\r\n\r\nAnswer;UID;Question;\r\n"1,5";a;"Why;\r\nso?";\r\n;;;'.encode()
    )
    [read] = OfficeQA.read_tasks(file)
    assert read.task.question[:3] == ("a", "Why;\nso?", "1,5")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "no header"),
        (b"uid,question\na,b", "line 1: there is no column 'answer'"),
        (b"uid,question,answer\n", "no question"),
        (b"uid,question,answer\na,b,", "line 2: the answer is empty"),
        (b"uid,question,answer\na,b,1,200", "line 2: it has 4 fields"),
        (b'uid,question,answer\na,"b\nc",1\na,d,2', "line 4: the uid a is on line 2 too"),
        (b'uid,question,answer\na,"b,1\nc,d,2', "line 2: it is not valid CSV"),
        (b"uid,question,answer,difficulty\na,b,1,so-so", "not easy or hard"),
        (b"uid,question,answer\na,\xe9,1", "not UTF-8"),
    ],
)
def test_a_malformed_file_is_named_with_the_cause(upstream, content, cause):
    (file := upstream / "mine.csv").write_bytes(content)
    with pytest.raises(tiltyard.UsageError, match=f"mine.csv.*{cause}"):
        tiltyard.make("officeqa", data=file)


async def test_a_question_whose_bulletin_is_missing_is_an_error_and_not_a_zero(upstream):
    next(upstream.rglob("*1951_02.txt")).unlink()
    env = tiltyard.make("officeqa", data=upstream)
    assert (await tiltyard.rollout(env, env.reference(), task=0)).reward == 1
    with pytest.raises(tiltyard.UsageError, match=r"lacks treasury_bulletin_1951_02\.txt"):
        await env.reset(1)
    assert "1951_02" in next(need for need in OfficeQA.needs(upstream) if not need.ok).detail


def test_missing_bulletins_and_missing_questions_are_told_apart(upstream):
    shutil.rmtree(upstream / "treasury_bulletins_parsed")
    with pytest.raises(tiltyard.UsageError, match=r"no treasury_bulletin_.*_CORPUS"):
        listed(upstream)
    for file in upstream.glob("*.csv"):
        file.unlink()
    with pytest.raises(tiltyard.UsageError, match=r"has no officeqa_full\.csv"):
        listed(upstream)


def test_with_no_data_the_gated_set_comes_from_the_hub(upstream, tmp_path):
    repo = "databricks/officeqa"
    with hub_stand_in({repo: upstream}, gated=[repo]) as variables:
        env = os.environ | variables | {"HF_TOKEN": TOKEN}
        flags = ("--agent", "reference", "--split", "pro")
        run = tiltyard_json("run", "officeqa", *flags, env=env, cwd=tmp_path)
    assert [(episode["seed"], episode["reward"]) for episode in run["episodes"]] == [(1, 1)]
