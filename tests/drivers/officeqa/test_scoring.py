import pytest

from tiltyard.drivers.officeqa.scoring import fault_in

MINUS = "\N{MINUS SIGN}"
# The true answer, replies that are right, and replies that are wrong.
CASES = [
    ("2,896", ["2896", "$2,896.00", "about 2896 dollars"], ["2897", "2.896", "2 896", "28,96"]),
    ("543 million", ["543", "$543 millions", "543 M"], ["543 billion", "543000000", "543 k"]),
    ("1.5 billion", ["1.5 B", "1.50"], ["1,500 million"]),
    ("543", ["543 million", "543 trillion"], ["543 or 544", "-543"]),
    ("14.7%", ["14.7", "14.70 percent"], ["0.147", "14.7 to 15%"]),
    ("-1,234.5", [f"{MINUS}1234.5", "($1,234.5)", "-$1234.5"], ["1234.5", "minus 1234.5"]),
    ("-1977", ["($1977)"], ["(1977)"]),
    ("0", ["0.00", "-0"], ["0.001", "zero"]),
    ("0.5", ["0.50"], [".5", "5e-1"]),
    ("224", ["224 in 1941", "FY 1941 (1940): 224"], ["224 in 8 months", "1941"]),
    ("1937", ["1937", "in 1937", "1,937"], ["1936", "1937 or 1938"]),
    ("March 1977", ["march, 1977", "Mar 1977", "in March of 1977"], ["April 1977", "1977"]),
    ("March 3, 1977", ["3 March 1977"], ["March 4, 1977", "3/3/1977"]),
    (
        "[1.5, -2, 3%]",
        ["1.5,-2,3", "x: [1.5, (2), 3]", "1.5; -2; 3"],
        ["[3, -2, 1.5]", "[1.5, -2]"],
    ),
    ("[8, 152260]", ["[8,152,260]", "8 and 152,260"], ["[8, 152, 260]", "[8152, 260]"]),
    ("[8, 1950]", ["[8, 1950]"], ["[8, 1950, 2020]"]),
    ("12, 34", ["34 and 12"], ["12", "12, 12", "12, 34, 56"]),
    ("[up, 12, 34]", ["[up, 34, 12]"], ["[down, 12, 34]", "[12, 34]"]),
    ("Trust Fund (OASI)", [' "trust  fund" ', "Trust Fund (x)"], ["The Trust Fund", "Trust Fund."]),
    ("Mexico", ["MEXICO"], ["Mexico (1935)", "Peru or Mexico", "", " \n"]),
    ("7", ["\n7\n", "7" + "." * 249], ["7\nis it", "7" + "." * 250, "<b>7</b>"]),
    ("7", ["able to determine 7"], ["7, but Unable to determine"]),
    (
        "7",
        ["Not 6.\n<FINAL_ANSWER>6</FINAL_ANSWER>\n<final_answer>\n7\n</final_answer> Or 8."],
        ["7 <FINAL_ANSWER></FINAL_ANSWER>", "<FINAL_ANSWER>7", "<FINAL_ANSWER>" * 100_000],
    ),
]


@pytest.mark.parametrize(("truth", "right", "wrong"), CASES, ids=[case[0] for case in CASES])
def test_an_answer_is_judged_by_the_published_rule(truth, right, wrong):
    assert [reply for reply in (truth, *right) if fault_in(reply, truth)] == []
    assert [reply for reply in wrong if not fault_in(reply, truth)] == []


@pytest.mark.parametrize(
    ("truth", "reply", "tolerance", "is_right"),
    [
        ("100", "100.0001", 0, False),
        ("100", "101", 0.01, True),
        ("100", "99", 0.01, True),
        ("100", "101.01", 0.01, False),
        ("-100", "-105", 0.05, True),
        ("105", "100", 0.048, True),  # of the true value, not of the reply
        ("100", "105", 0.048, False),
        ("0", "0.0001", 1, False),
        ("[100, 200]", "[101, 198]", 0.01, True),
        ("[100, 200]", "[101, 197]", 0.01, False),
        ("1937", "1950", 0.01, True),  # A year gets the tolerance too,
        ("1899", "1900", 0.01, False),  # and what looks like one is passed over.
    ],
)
def test_the_tolerance_is_a_share_of_the_true_value(truth, reply, tolerance, is_right):
    assert (fault_in(reply, truth, tolerance) is None) == is_right


def test_a_list_with_very_many_readings_is_judged_without_trying_each():
    assert fault_in(",".join(["111"] * 62), str(list(range(1, 26))))
