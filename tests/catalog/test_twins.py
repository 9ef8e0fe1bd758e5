"""A twin's digest follows what the program did, and nothing that C leaves open."""

import pytest

from tiltyard.catalog.c_compiler import torture_cases, trial, trusted, twins

pytestmark = pytest.mark.usefixtures("prepared")


async def digest(source: str, *flags: str, traced: bool = True) -> str:
    async with trusted.gcc_sandbox() as box:
        tried = await trial.compile_and_run(box, twins.twin(source.encode(), "seed", traced), flags)
    assert tried.ok, tried.failure()
    return torture_cases.digest(tried)


@pytest.mark.parametrize(
    "body", ["if (N > 3) i = 1;", "while (i < N) i++;", "for (; i < N; i++);", "CHECK(N == 3);"]
)
async def test_the_digest_depends_on_the_branches_taken(body: str) -> None:
    source = f"#define CHECK(x) \\\n if (!(x)) i++\nint main(void) {{ int i = 0; {body} }}"
    assert await digest(source, "-DN=3") != await digest(source, "-DN=4")
    assert await digest(source, "-DN=3", traced=False) == await digest(
        source, "-DN=4", traced=False
    )


async def test_the_digest_does_not_depend_on_the_order_of_evaluation() -> None:
    source = "int f(int n) { if (n) return 1; return 0; }\nint main() { f(A); f(!A); }"
    assert await digest(source, "-DA=0") == await digest(source, "-DA=1")


async def test_strings_comments_and_directives_are_left_alone() -> None:
    source = """
        #if (1 + 1)
        main(argc, argv) int argc; char **argv; { /* if (" */
            __label__ end;
            if (sizeof "if (x)" != 7 || ')' != 41
        #endif
            ) abort();
            end: exit(0);
        }
    """
    assert await digest(source) == await digest(source, traced=False) != ""
