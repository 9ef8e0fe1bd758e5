import random
from datetime import date

import pytest

from tiltyard import UsageError
from tiltyard.jobs import Texts, listing, made_up_names, spell_day


def test_pages_and_lines_have_their_blanks_filled(tmp_path):
    (tmp_path / "request.md").write_text("\ufeffDear {name},")
    (tmp_path / "serve.py").write_text("routes = {}")
    (tmp_path / "lines.toml").write_text('late = "{name} is late."')
    texts = Texts(tmp_path)
    assert texts.page("request", name="Ilse") == "Dear Ilse,"
    assert texts.page("serve.py") == "routes = {}"
    assert texts.line("late", name="Ilse") == "Ilse is late."


def test_a_text_that_is_missing_or_broken_is_named(tmp_path):
    (tmp_path / "lines.toml").write_text('late = ""')
    (tmp_path / "people.toml").write_text("a = ")
    texts = Texts(tmp_path)
    with pytest.raises(UsageError, match=r"request\.md"):
        texts.page("request")
    with pytest.raises(UsageError, match=r"people\.toml is not TOML"):
        texts.table("people")
    with pytest.raises(UsageError, match=r"no 'lat'.*late"):
        texts.line("lat")


def test_lists_and_days_are_spelt():
    assert [listing("abc"[:n]) for n in range(4)] == ["", "a", "a and b", "a, b and c"]
    assert spell_day(date(2027, 6, 2), year=True) == "2 June 2027"


def test_names_differ_and_the_first_sixty_share_no_word():
    names = made_up_names(random.Random(1), 3600)
    assert len(set(names)) == 3600
    assert len({word for name in names[:60] for word in name.split()}) == 120
    assert names[:5] == made_up_names(random.Random(1), 5) != made_up_names(random.Random(2), 5)
    with pytest.raises(UsageError, match="3600"):
        made_up_names(random.Random(1), 3601)
