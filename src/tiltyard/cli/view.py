"""`tiltyard view`"""

import contextlib
from typing import Annotated

from typer import Option

from tiltyard.cli.options import DEFAULT_STORE, Json
from tiltyard.cli.output import command_output, note
from tiltyard.cli.report import Prices, Shown, read_prices
from tiltyard.cli.serve import listen


def view(
    folder: Shown = DEFAULT_STORE,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8024,
    price: Prices = None,
    as_json: Json = False,
) -> None:
    """Serve the report's pages on loopback, for a store of any size and while it grows."""
    import uvicorn

    from tiltyard.report.app import create_app
    from tiltyard.report.folder import Folder
    from tiltyard.report.pages import Pages

    with command_output(as_json) as output, contextlib.closing(Folder(folder)) as found:
        app = create_app(Pages(found, read_prices(price)))
        for fault in found.faults:
            note(fault)
        config = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=3, ws="none")
        config.load()  # so that the address is printed only once it answers at once
        with listen("127.0.0.1", port) as listener:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            output.document({"url": url})
            output.text(f"Showing {folder} at {url}. Ctrl-C stops it.")
            with contextlib.suppress(KeyboardInterrupt):
                uvicorn.Server(config).run([listener])
