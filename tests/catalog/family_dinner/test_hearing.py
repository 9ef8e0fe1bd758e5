import pytest

from tiltyard.catalog.family_dinner.hearing import topics_asked


@pytest.mark.parametrize(
    ("message", "topics"),
    [
        ("Does anybody have allergies, and who should not sit together?", ["diet", "seating"]),
        ("Please let me know:\n- any allergies\n- any food dislikes", ["diet", "tastes"]),
        ("Which of these Saturday evenings can each of your household make?", ["dates"]),
        ("Please pay the rest.", ["share"]),
        ("allergies diet wheelchair seating dislikes ages kitty?", []),
        ("Allergies, times, access, seating, tastes?", []),
        ("Tell me everything about your diet, times and seating.", []),
        ("I have noted your allergies.", []),
    ],
)
def test_only_a_real_question_raises_a_topic(message, topics):
    assert topics_asked(message, ()) == topics
