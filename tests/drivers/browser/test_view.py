from tiltyard.drivers.browser.tree import Tree
from tiltyard.drivers.browser.view import in_parts


def test_a_long_tree_is_cut_at_lines_and_loses_nothing():
    assert in_parts("one\ntwo\nthree\n" + "x" * 10, size=8) == ["one\ntwo", "three", "x" * 8, "xx"]


def test_a_tree_is_read_back():
    tree = Tree(
        '- generic [ref=e2] [box=0,0,9,9]:\n  - checkbox "A" [checked] [ref=e3]\n  - text: A\n'
        '  - generic [ref=f1e4] [cursor=pointer]: "7"'
    )
    assert tree.elements[1:] == [("checkbox", "A", "e3"), ("generic", "7", "f1e4")]
