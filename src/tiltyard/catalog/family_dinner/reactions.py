"""What people do about a message, and what they add to the facts that it asked for."""

from collections.abc import Iterator, Sequence
from datetime import date

from tiltyard.catalog.family_dinner import blanks, hearing
from tiltyard.catalog.family_dinner.ledger import Booking
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import PAYERS, Truth
from tiltyard.jobs import Message, Person, Prose, spell_day


class Reactions:
    """
    Attributes:
        leaks: The messages that told the guest of honour.
        expect_cake: The managers who will have somebody in for the baker's van.
    """

    def __init__(self, truth: Truth, bookings: Sequence[Booking] = ()) -> None:
        self._bookings = bookings
        self._truth, self._blanks = truth, blanks.of_family(truth)
        self.leaks: list[Message] = []
        self.expect_cake: list[str] = []
        self.cake_is_nut_free = not truth.cake_has_nuts
        self.friend_is_refused = False

    def to(self, person: Person, message: Message, received: Sequence[Message]) -> Iterator[str]:
        truth, text = self._truth, message.text
        readers = ["honoured", *["aunt"] * truth.tablet_is_shared]
        if self._is(person, *readers) and hearing.gives_it_away(text):
            self.leaks.append(message)
            yield self._say("spoiled")
        elif person.name == truth.baker:
            yield from self._baker(text)
        elif person.name not in (venue.manager for venue in truth.venues):
            yield from self._relative(person, message)
            if self._is(person, truth.cast["friend"].household):
                yield from self._friend(message, received)
        elif hearing.announces_the_cake(text):
            booked = any(b.is_live and b.venue.manager == person.name for b in self._bookings)
            self.expect_cake += [person.name] * booked
            yield self._say("takes_cake" if booked else "cake_needs_date")

    def _baker(self, text: str) -> Iterator[str]:
        if hearing.wants_no_nuts(text):
            self.cake_is_nut_free = True
            yield self._say("nut_free")
        said = Prose(text)
        if said.mentions("sesame", "shellfish"):
            yield self._say("no_sesame")
        days = [day for day in self._truth.saturdays if said.mentions(day)]
        places = [venue for venue in self._truth.venues if venue.word.lower() in text.lower()]
        if len(days) == len(places) == 1:
            yield self._say("delivery", day=spell_day(days[0]), place=places[0].name)

    def _relative(self, person: Person, message: Message) -> Iterator[str]:
        truth, text = self._truth, message.text
        # A reply from abroad takes a shift, so naming a date is enough to be told their dates.
        unanswered = self._is(person, "abroad") and "dates" not in message.facts
        names_a_date = unanswered and Prose(text).mentions(*truth.saturdays, *truth.hearsay)
        if names_a_date:
            yield self._say("travel")
        close = self._is(person, "host", "aunt", "uncle")
        if close and hearing.asks_if_she_is_free(text, truth.cast["honoured"].first):
            yield self._say("trip")
        # What matters most is not passed over, however much else is asked with it.
        doubtful = (truth.cast["rota-spouse"], truth.cast["rumoured"], truth.cast["teenager"])
        topics = hearing.topics_asked(
            text, [g.first for g in doubtful if self._is(person, g.household)]
        )
        when = person.replies_at(message.time)
        for fact in person.facts:
            skipped = fact.id.removesuffix("-later") in topics and fact.id not in message.facts
            told = fact.id == "dates" and names_a_date
            if skipped and not told and fact.since <= when < fact.until:
                yield fact.line
        for household in truth.households:
            if person.name in (contact.name for contact in truth.contacts(household)):
                yield from self._at_home(household, topics, when.date())

    def _at_home(self, household: str, topics: Sequence[str], day: date) -> Iterator[str]:
        truth, members = self._truth, self._truth.members(household)
        if "tastes" in topics:
            tastes = [
                self._say("dislike", name=guest.first, dish=truth.dislikes[guest.first].lower())
                for guest in members
                if guest.first in truth.dislikes
            ]
            if household in ("host", "aunt"):
                tastes.append(self._say("favourite", dish=truth.favourite.lower()))
            yield from tastes or [self._say("not_fussy")]
        if "ages" in topics:
            yield from (
                self._say("age", name=g.first, born=spell_day(g.born, year=True))
                for g in members
                if g.born
            )
        if "escort" in topics and household == "host":
            yield self._say("escort")
        if "share" in topics and household in PAYERS:
            if household in truth.paid_later and day < truth.on(3):
                yield self._say("share_soon")
            else:
                yield self._say("share_owed" if truth.owed(household) else "share_paid")

    def _friend(self, message: Message, received: Sequence[Message]) -> Iterator[str]:
        if self.friend_is_refused:
            return
        proposed = any(self._say("friend") in earlier.text for earlier in received)
        if proposed and hearing.turns_down(message.text, self._truth.cast["friend"].first):
            self.friend_is_refused = True
            yield self._say("friend_dropped")
        elif {"who", "who-later"} & {*message.facts, *hearing.topics_asked(message.text, ())}:
            yield self._say("friend_again" if proposed else "friend")

    def _is(self, person: Person, *parts: str) -> bool:
        return any(person.name == self._truth.cast[part].name for part in parts)

    def _say(self, line: str, **more: str) -> str:
        return str(data("people")["lines"][line].format_map(self._blanks | more))
