import resource

from tiltyard import open_sandbox


async def test_a_commands_limit_on_open_files_does_not_follow_the_runners():
    usual = _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    try:
        for soft in (min(1024, hard), min(8192, hard)):
            resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
            async with open_sandbox(backend="bubblewrap") as box:
                assert int((await box.run("ulimit -n")).stdout) == min(4096, hard)
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
