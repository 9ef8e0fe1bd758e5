"""Run `echo done > answer`."""

# Tiltyard and Envoi both load this file.
import envoi


@envoi.setup
async def nothing(submission: envoi.Documents) -> None:
    """Envoi has sessions only where there is a setup."""


@envoi.test
async def answered() -> dict[str, object]:
    return {"passed": (await envoi.run("grep -q done answer")).exit_code == 0}
