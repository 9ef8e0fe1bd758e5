"""Run `echo done > answer`."""

# Tiltyard and Envoi both load this file.
import envoi


@envoi.test
async def answered() -> dict[str, object]:
    return {"passed": (await envoi.run("grep -q done answer")).exit_code == 0}
