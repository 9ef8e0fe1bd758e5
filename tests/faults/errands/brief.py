"""Make the file `done`."""

import tiltyard


@tiltyard.test
async def done():
    return {"passed": (await tiltyard.run("test -s done")).exit_code == 0}
