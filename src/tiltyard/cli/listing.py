"""`tiltyard list`"""

from tiltyard.cli.options import Json
from tiltyard.cli.output import command_output, note
from tiltyard.core.errors import TiltyardError


def list_environments(as_json: Json = False) -> None:
    """List the installed environments."""
    from tiltyard.core.registry import registered
    from tiltyard.lookup import driver_of, make

    with command_output(as_json) as output:
        specs = {}
        for name in registered():
            try:
                specs[name] = (driver_of(name) or make(name)).spec
            except TiltyardError as error:
                note(f"Left out: {error}")
        output.document([{**spec.model_dump(), "name": name} for name, spec in specs.items()])
        output.table(
            ("name", "kind", "capabilities", "description"),
            ((n, s.kind, ", ".join(s.capabilities), s.description) for n, s in specs.items()),
        )
