import random

from tiltyard.core.interaction import Text
from tiltyard.models.chat import AssistantMessage, Reply, UserMessage
from tiltyard.models.transcript import Transcript, threads


def test_conversations_that_branch_and_are_rewritten_come_back_whole():
    rng, transcript, had = random.Random(0), Transcript(), [()]
    for number in range(12):
        start = rng.choice(had)
        start = start if rng.random() < 0.6 else start[: rng.randint(0, len(start))]
        asked = (*start, UserMessage(parts=(Text(text=f"Question {number}"),)))
        said = AssistantMessage(text=f"Answer {number}")
        transcript.add(asked, (), Reply(message=said))
        had.append((*asked, said))
    longest = [one for one in had if not any(other[: len(one)] == one != other for other in had)]
    found = list(threads(transcript.calls))
    assert [thread.messages for thread in found] == longest and 1 < len(found) < 12
    assert all(t.messages[n] == call.reply.message for t in found for n, call in t.calls.items())
    assert sum(len(thread.calls) for thread in found) == 12
    assert all(len(call.messages) == 1 for call in transcript.calls)
