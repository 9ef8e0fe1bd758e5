"""The relatives, the restaurants' managers and the baker, and what each says when asked."""

import random
from collections import ChainMap
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from tiltyard.catalog.family_dinner import blanks
from tiltyard.catalog.family_dinner.files import allergen_rows
from tiltyard.catalog.family_dinner.texts import data
from tiltyard.catalog.family_dinner.truth import Guest, Truth, Venue
from tiltyard.jobs import Fact, Hours, Person, listing, office, spell_day

_DAYTIME = Hours(start=time(8), end=time(21))
_EVENINGS = Hours(start=time(17, 30), end=time(22))
_FAR_SIDE = Hours(start=time(20), end=time(2))


class People:
    def __init__(self, truth: Truth, rng: random.Random) -> None:
        self._truth, self._rng, self._blanks = truth, rng, blanks.of_family(truth)
        self._thursday = datetime.combine(truth.on(3), time(12))

    def everybody(self) -> list[Person]:
        truth, cast = self._truth, self._truth.cast
        people = [person for name in truth.households for person in self._household(name)]
        people += map(self._manager, sorted(truth.venues, key=lambda venue: venue.word))
        nuts = self._say("with_nuts" if truth.cake_has_nuts else "without_nuts")
        baker = Person(
            name=truth.baker,
            role=f"of {self._blanks['bakery']}",
            facts=(
                self._fact("cost", self._say("cost")),
                self._fact("recipe", self._say("recipe", nuts=nuts)),
                self._fact("van", self._say("van")),
            ),
            reply_minutes=40,
            shrug=self._say("baker"),
        )
        outsiders = {"honoured": "puzzled"} | ({} if cast["ex"].comes else {"ex": "former"})
        return [*people, *self._couple(), baker] + [
            Person(name=cast[part].name, role="a relative", shrug=self._say(line), listed=False)
            for part, line in outsiders.items()
        ]

    def _couple(self) -> list[Person]:
        """The late partner and whoever brings them, who both know what the partner can eat."""
        cast, asks = self._truth.cast, data("people")["follow_ups"]["courting"]["diet"]
        facts = (
            self._fact("diet", " ".join(self._needs(cast["new"])), more=asks),
            self._fact("mobility", self._say("no_mobility")),
            self._fact("times", self._say("any_time")),
            self._fact("seating", self._say("any_seat")),
        )
        own = " ".join(self._needs(cast["suitor"]))
        both = facts[0].model_copy(update={"line": f"{facts[0].line} {own}".strip()})
        return [
            Person(
                name=cast[part].name,
                role="a relative",
                facts=(diet, *facts[1:]),
                reply_minutes=45,
                hours=_DAYTIME,
                patience=5,
                shrug=self._say("ask_at_home"),
                listed=False,
            )
            for part, diet in (("new", facts[0]), ("suitor", both))
        ]

    def _household(self, household: str) -> list[Person]:
        truth, is_host = self._truth, household == "host"
        facts = [
            self._dates(household),
            *self._changing(household, "who", *(self._who(household, t) for t in (False, True))),
            *self._changing(household, "diet", *self._diets(household)),
            *self._changing(household, "mobility", *self._mobility(household)),
            *self._changing(household, "times", *self._times(household)),
            self._fact("seating", self._seating(household)),
        ]
        if is_host:
            errand = self._say("errand_yes" if truth.errand_agreed else "errand_no")
            facts += [self._fact("budget", self._say("budget")), self._fact("errand", errand)]
        hours = {"abroad": _FAR_SIDE, "moved": _EVENINGS, "busy": _EVENINGS}
        return [
            Person(
                name=contact.name,
                role="who asked for this" if is_host else "a relative",
                facts=tuple(facts),
                reply_minutes=24 * 60 if household == "abroad" else self._rng.choice((30, 60, 90)),
                hours=hours.get(household, _DAYTIME),
                patience=5,
                shrug=self._say("owner" if is_host else "noted"),
                listed=is_host,
            )
            for contact in truth.contacts(household)
        ]

    def _dates(self, household: str) -> Fact:
        if household == "abroad":
            return self._fact("dates", self._say("travel"), question="travel")
        if cannot := self._truth.cannot[household]:
            return self._fact("dates", self._say("dates", cannot=listing(map(spell_day, cannot))))
        return self._fact("dates", self._say("host_dates" if household == "host" else "all_dates"))

    def _who(self, household: str, later: bool) -> str:
        truth, cast = self._truth, self._truth.cast
        unsaid = [cast["friend"], *([] if cast["ex"].comes else [cast["ex"]])]
        unsaid += [] if later else [cast["new"], cast["rota-spouse"]]
        members = [guest for guest in truth.members(household) if guest not in unsaid]
        away = [g for g in members if not g.comes and (later or g != cast["rumoured"])]
        works = [g for g in members if g == cast["teenager"] and not (later and g.comes)]
        away = [*(g for g in away if g not in works), *works]
        lines = [self._say("who", names=listing(g.first for g in members if g not in away))]
        lines += [self._say("away", name=guest.first) for guest in away if guest not in works]
        lines += [self._say("job_stands" if later else "job") for _ in works]
        news = {"parent": ["moved"], "moved": ["moved_in"], "newborn": ["baby"], "rota": ["rota"]}
        if later:
            news["rota"] = ["rota_out", *["day_shift"] * cast["rota-spouse"].comes]
            news["newborn"] += ["rumour_false" if cast["rumoured"].comes else "rumour_true"]
            news["courting"] = ["new"]
            news["sibling"] = ["job_swapped"] * cast["teenager"].comes
        born = spell_day(cast["baby"].born or truth.monday, year=True)
        lines += [self._say(line, born=born) for line in news.get(household, [])]
        return " ".join(lines)

    def _needs(self, guest: Guest) -> list[str]:
        return [
            self._rng.choice(data("people")["diets"][n]).format(guest.first) for n in guest.diet
        ]

    def _diets(self, household: str) -> tuple[str, str]:
        truth, new = self._truth, self._truth.cast["new"]
        lines = [line for g in truth.members(household) if g != new for line in self._needs(g)]
        lines.append(self._say("other_diets" if lines else "no_diet"))
        lines += [self._say("not_for_mum")] * (household == "aunt")
        later = self._needs(new) if truth.partner_is_known else [self._say("unsure_diet")]
        return " ".join(lines), " ".join(lines + later * (household == new.household))

    def _mobility(self, household: str) -> tuple[str, str]:
        usual = {"aunt": "wheelchair", "newborn": "high_chair"}.get(household, "no_mobility")
        hurt = self._truth.cast["injured"].household == household
        return self._say(usual), self._say("injured" if hurt else usual)

    def _times(self, household: str) -> tuple[str, str]:
        limits = {self._truth.arrives_late: "earliest", self._truth.leaves_early: "latest"}
        usual = self._say(limits.get(household, "any_time"))
        if household == self._truth.cast["injured"].household:
            return self._say("driven"), self._say(self._truth.train or "lift")
        if household != "rota":
            return usual, usual
        works = self._truth.cast["rota-spouse"].comes
        return self._say("rota_time"), self._say("after_work") if works else usual

    def _seating(self, household: str) -> str:
        views = {"host": "host_seat", self._truth.cast["avoids"].household: "avoids"}
        views[self._truth.cast["lender"].household] = "lender_seat"
        return self._say(views.get(household, "any_seat"))

    def _manager(self, venue: Venue) -> Person:
        lines = {
            "access": "stairs" if venue.flaw == "stairs" else "level",
            "toilet": "no_toilet" if venue.flaw == "toilet" else "toilet",
            **{same: same for same in ("seats", "price", "deposit", "list", "hours")},
        }
        own = blanks.of_venue(venue)
        facts = [self._fact(id, self._say(line, **own)) for id, line in lines.items()]
        return Person(
            name=venue.manager,
            role=f"manager of {venue.name}",
            facts=(*facts, *self._sheets(venue)),
            reply_minutes=45,
            hours=Hours(start=time(10), end=time(22)),
            patience=5,
            shrug=self._say("desk"),
        )

    def _sheets(self, venue: Venue) -> list[Fact]:
        """Where recipes change, the sheet for the dinner is not ready until Thursday."""
        name = f"allergens-{venue.word.lower()}.csv"
        old, new = ({name: office.csv(allergen_rows(venue, final))} for final in (False, True))
        if not self._truth.sheets_expire:
            return [self._fact("sheet", self._say("sheet"), attachments=new)]
        thursday = self._thursday
        return [
            self._fact(
                "old-sheet", self._say("old_sheet"), "sheet", attachments=old, until=thursday
            ),
            self._fact("sheet", self._say("sheet"), attachments=new, since=thursday),
        ]

    def _changing(self, household: str, id: str, before: str, after: str) -> list[Fact]:
        """A fact whose answer may be another from Thursday on."""
        if before == after:
            return [self._fact(id, before)]
        hurt = id == "times" and household == self._truth.cast["injured"].household
        more = data("people")["follow_ups"].get("passenger" if hurt else household, {}).get(id, [])
        return [
            self._fact(id, before, more=more, until=self._thursday),
            self._fact(f"{id}-later", after, id, more, since=self._thursday),
        ]

    def _fact(
        self, id: str, line: str, question: str = "", more: Sequence[str] = (), **rest: Any
    ) -> Fact:
        asked = data("people")["questions"][question or id]
        asks = tuple(ask.format_map(self._blanks) for ask in (*asked["asks"], *more))
        return Fact(
            id=id, line=line, about=asked["about"].format_map(self._blanks), asks=asks, **rest
        )

    def _say(self, line: str, **more: object) -> str:
        return str(data("people")["lines"][line].format_map(ChainMap(more, self._blanks)))
