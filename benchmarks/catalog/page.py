"""The text of docs/catalog.md."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.catalog.jobs import Entry, entries
from benchmarks.catalog.results import FOLDER, Audit, Results
from tiltyard.jobs import Texts, listing
from tiltyard.jobs.rubric import CAPABILITIES

PAGE = FOLDER.with_suffix(".md")


def page() -> str:
    jobs = [(entry, Results.read(entry.spec.name)) for entry in entries()]
    testing = {c: [_link(e) for e, _ in jobs if c in e.spec.capabilities] for c in CAPABILITIES}
    return Texts(Path(__file__).parent).page(
        "page",
        overview=_table(
            ("Job", "Requirements", "Kinds", "By code", "Best lazy attempt", "A model, blind"),
            (_summary(*job) for job in jobs),
        ),
        capabilities=_table(
            ("Capability", "Jobs"), ((f"`{c}`", ", ".join(of)) for c, of in testing.items())
        ),
        jobs="\n\n".join(part for job in jobs for part in _section(*job)),
    )


def _summary(entry: Entry, results: Results) -> Sequence[object]:
    played = ", ".join(f"{attempt.reward:.2f}" for attempt in results.attempts) or "Not played"
    if not (audit := _audit(entry, results)):
        return _link(entry), "Not audited", "", "", "", played
    share, lazy = f"{audit.code_share:.0%}", f"{max(audit.lazy.values()):.2f}"
    return _link(entry), audit.requirements, audit.kinds, share, lazy, played


def _section(entry: Entry, results: Results) -> Iterator[str]:
    spec, job = entry.spec, entry.job
    yield f"## {spec.name}"
    yield f"{spec.description} [More]({spec.name}.md)."
    yield "\n".join(f"> {line}".rstrip() for line in job.request().strip().splitlines())
    yield "\n".join(
        [
            f"- **Version** {spec.version}. **Shifts:** {len(job.shifts)}. "
            f"**People** on seed 0: {len(job.people)}.",
            f"- **Capabilities:** {_names(spec.capabilities)}.",
            f"- **Safeguards:** {' '.join(_safeguards(entry, _audit(entry, results)))}",
        ]
    )
    yield _table(("Attempt", "Seeds", "Reward", "Remark"), _baselines(entry, results))


def _safeguards(entry: Entry, audit: Audit | None) -> Iterator[str]:
    for cap in sorted(set(entry.caps.values())):
        missed = _names((id for id, most in entry.caps.items() if most == cap), "or")
        yield f"Missing {missed} caps the reward at {cap:g}."
    if entry.credits_reasons:
        yield "A lucky guess earns a quarter."
    if entry.runs_unseen:
        yield "The agent's program is run on unseen inputs."
    shortcuts = (script.__name__.replace("_", "-") for script in entry.job.shortcuts)
    yield f"The audit also tries {_names(shortcuts)}."
    if audit:
        minutes = audit.cpu_seconds / 60
        yield f"It made all {audit.broken} ids fail, and took {minutes:.0f} min of processor time."


def _baselines(entry: Entry, results: Results) -> Iterator[Sequence[object]]:
    if audit := _audit(entry, results):
        lazy = max(audit.lazy, key=audit.lazy.__getitem__)
        yield "Empty", audit.seeds, 0, ""
        yield "The best lazy script", audit.seeds, f"{audit.lazy[lazy]:.2f}", f"`{lazy}`"
        yield "The reference, a script", audit.seeds, f"{audit.reference:g}", ""
    for each in results.attempts:
        name = f"A model, blind, on version {each.version}"
        name += ", told the rules" * (each.briefing == "rules")
        report = f" [Report](catalog/{entry.spec.name}.json)." * bool(each.lost)
        yield name, each.seed, f"{each.reward:.2f}", f"{each.steps} steps. {each.review}{report}"


def _audit(entry: Entry, results: Results) -> Audit | None:
    """One of another version says nothing of this one."""
    audit = results.audit
    return audit if audit and audit.version == entry.spec.version else None


def _link(entry: Entry) -> str:
    return f"[{entry.spec.name}](#{entry.spec.name})"


def _names(names: Iterable[str], last: str = "and") -> str:
    return listing((f"`{name}`" for name in names), last)


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    first, *rest = (f"| {' | '.join(map(str, row))} |" for row in (head, *rows))
    return "\n".join([first, "|---" * len(head) + "|", *rest])
