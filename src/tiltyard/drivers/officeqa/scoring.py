"""OfficeQA's published rule: `score_answer` of databricks/officeqa, at revision 7b9a3c1."""

import operator
import re

from tiltyard.drivers.officeqa.figures import Figure, figures_in, list_in, reads_as_list, words_in

LONGEST = 250
_UP_TO_LAST_TAG = re.compile(r".*</final_answer>", re.IGNORECASE | re.DOTALL)
_TAGGED = re.compile(r"<final_answer>(.*?)</final_answer>", re.IGNORECASE | re.DOTALL)


def final_answer(reply: str) -> str:
    """What stands in the last pair of FINAL_ANSWER tags, or else the whole reply."""
    closed = _UP_TO_LAST_TAG.match(reply)  # Tags that never close would take quadratic time.
    tagged: list[str] = _TAGGED.findall(closed[0]) if closed else []
    return (tagged[-1] if tagged else reply).strip()


def fault_in(reply: str, truth: str, tolerance: float = 0) -> str | None:
    """Why `reply` is wrong, in words that do not give `truth` away. None if it is right."""
    answer = final_answer(reply)
    if not answer:
        return "it is empty"
    if len(answer) > LONGEST or len(answer.splitlines()) > 1:
        return f"it is not one line of at most {LONGEST} characters"
    if "unable to determine" in answer.lower():
        return "it says that it is unable to determine the answer"
    if expected := figures_in(truth):
        return _fault_in_numbers(answer, truth, expected, tolerance)
    if figures_in(answer) or _plain(answer) != _plain(truth):
        return "it is not the expected text"
    return None


def _fault_in_numbers(
    answer: str, truth: str, expected: list[Figure], tolerance: float
) -> str | None:
    def fits(wanted: Figure, figure: Figure) -> bool:
        return wanted.admits(figure, tolerance)

    if re.search("<[^>]*>", answer):
        return "it holds markup"
    given, words = figures_in(answer), words_in(truth)
    if not any(wanted.is_year for wanted in expected) and not (words and len(expected) == 1):
        given = [figure for figure in given if not figure.is_year]
    is_list = _is_list(truth, expected)
    if is_list and reads_as_list(answer, expected, fits):
        return None
    if len(given) != len(expected):
        return f"it has too {'many' if len(given) > len(expected) else 'few'} numbers"
    if is_list:
        return None if all(map(fits, expected, given)) else "a value, a unit or the order is wrong"
    if not all(any(fits(wanted, figure) for figure in given) for wanted in expected):
        return "a value or a unit is wrong"
    said = words_in(answer)
    if words and not (said and (words in said or said in words)):
        return "its words are not those expected"
    return None


def _is_list(truth: str, expected: list[Figure]) -> bool:
    """Order counts only in square brackets that hold nothing but numbers."""
    bare = [Figure(wanted.value) for wanted in expected]
    return len(bare) > 1 and bool(list_in(truth)) and reads_as_list(truth, bare, operator.eq)


def _plain(text: str) -> str:
    unquoted = text.strip().lower().strip('"').strip("'")
    return " ".join(re.sub(r"\([^)]*\)", "", unquoted).split())
