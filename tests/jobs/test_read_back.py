import pytest

from tiltyard.jobs import find_in, last_said, read_back


def test_blanks_are_read_however_the_lines_were_wrapped():
    text = "Codes.\nCL means bass\n  clarinet. VN means violin."
    assert read_back("{code} means {name}.", text) == [
        {"code": "CL", "name": "bass clarinet"},
        {"code": "VN", "name": "violin"},
    ]


def test_a_repeated_blank_must_hold_the_same_words():
    assert read_back("From {a} to {a}.", "From x to y. From z to z.") == [{"a": "z"}]


def test_the_later_saying_wins():
    options = {"keep": "Keep {years} years.", "drop": "Keep nothing."}
    assert last_said(options, "Keep nothing. Keep 5 years.") == ("keep", {"years": "5"})
    assert last_said(options, "Keep 5 years. Keep nothing.") == ("drop", {})
    assert last_said(options, "Good morning.") is None


def test_a_regex_gives_its_first_or_last_match_or_the_default():
    text = "Pay £5. No, pay £7."
    assert (find_in(r"£(\d)", text), find_in(r"£\d", text, last=True)) == ("5", "£7")
    assert find_in("euro", text, default="") == ""
    with pytest.raises(LookupError, match="euro"):
        find_in("euro", text)
