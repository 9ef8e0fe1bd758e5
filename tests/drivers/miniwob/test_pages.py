import pytest

import tiltyard

PAGE = '<script src="../core/core.js"></script>'
PAGES = {"html/miniwob/hot-cold.html": PAGE, "html/miniwob/click-test.html": PAGE}
CORE = {"html/core/core.js": ""}


@pytest.mark.parametrize("within", [".", "html", "html/miniwob"])
def test_seeds_go_through_the_pages_and_then_their_instances(write, within):
    env = tiltyard.make("miniwob", data=write("pages", PAGES | CORE) / within)
    assert [(env.task_id(seed), *env.splits_of(seed)) for seed in range(3)] == [
        ("click-test/0", "train"),
        ("hot-cold/0", "test"),
        ("click-test/1", "train"),
    ]


def test_one_page_gives_its_instances(write):
    env = tiltyard.make("miniwob", data=write("pages", PAGES | CORE) / "html/miniwob/hot-cold.html")
    assert (env.spec.tasks, env.task_id(7)) == (100, "hot-cold/7")


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (CORE, "holds no task pages"),
        (PAGES, "core.js, which is missing"),
        (CORE | {"html/miniwob/notes.html": "<p>"}, "notes.html is not a task page"),
    ],
)
def test_wrong_data_is_named(write, files, message):
    with pytest.raises(tiltyard.UsageError, match=message):
        tiltyard.make("miniwob", data=write("pages", files))
