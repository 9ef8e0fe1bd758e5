import random
from datetime import date

import pytest

from tiltyard import UsageError
from tiltyard.jobs import (
    WEEKDAYS,
    Fact,
    Texts,
    csv_text,
    listing,
    made_up_names,
    markdown_table,
    read_day,
    spell_day,
)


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


def test_a_spelt_day_is_read_back():
    day = date(2028, 2, 29)
    assert read_day(spell_day(day, year=True), 1999) == read_day(spell_day(day), 2028) == day
    assert WEEKDAYS[day.weekday()] == "Tuesday"
    for text in ("29 February", "29 February 2027", "2 Juin 2027", ""):
        with pytest.raises(ValueError, match="is not a day"):
            read_day(text)


def test_a_fact_is_made_from_an_entry(tmp_path):
    (tmp_path / "facts.toml").write_text(
        '[van]\nline = "At {hour}."\nlate = "After {hour}."\nabout = "when {who} comes"\n'
        'asks = ["When is {who} due?"]\ncue = "V[0-9]{3}"'
    )
    texts, blanks = Texts(tmp_path), {"who": "Pim", "hour": 3}
    assert texts.fact("van", blanks) == Fact(
        id="van", line="At 3.", about="when Pim comes", asks=["When is Pim due?"], cue="V[0-9]{3}"
    )
    assert texts.fact("van", blanks, wording="late").line == "After 3."
    own = texts.fact("van", {"who": "Pim"}, id="later", line="{Never}.")
    assert (own.id, own.line) == ("later", "{Never}.")
    with pytest.raises(UsageError, match="needs 'hour'"):
        texts.fact("van", {"who": "Pim"})
    with pytest.raises(UsageError, match=r"no 'vans'.*van"):
        texts.fact("vans")


def test_rows_are_written_as_text():
    rows = [("Item", "Cost"), ("Tea, green", 3)]
    assert csv_text(rows) == 'Item,Cost\n"Tea, green",3\n'
    assert markdown_table(rows) == "| Item | Cost |\n| --- | --- |\n| Tea, green | 3 |"
