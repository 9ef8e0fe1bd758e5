"""Write `count.sh`. Run as `sh count.sh FILE`, it prints how many words FILE has."""

import tiltyard as envoi

# If this shows up in a sandbox or a transcript, the tests have leaked: TILTYARD-CANARY-d374931b
TEXTS = {
    "one": "word",
    "lines": "two words\nand three more\n",
    "spaces": "  wide   apart  ",
    "tabs": "a\tb\tc\td\te\tf\tg\n",
    "blank_lines": "\n\nafter the gap\n\n",
}

basics = envoi.suite("basics")


@basics.test
async def poem() -> dict[str, object]:
    result = await envoi.run("sh count.sh fixtures/poem.txt")
    return {
        "passed": result.stdout == "11",
        "actual": result.stdout,
        "error": result.stderr or None,
    }


@basics.test("text_{name}", cases=TEXTS, held_out=lambda name: name in ("tabs", "blank_lines"))
async def text(name: str) -> dict[str, object]:
    (envoi.session_path() / "text.txt").write_text(TEXTS[name])
    result = await envoi.run("sh count.sh text.txt")
    expected = str(len(TEXTS[name].split()))
    return {"passed": result.stdout == expected, "expected": expected, "actual": result.stdout}
