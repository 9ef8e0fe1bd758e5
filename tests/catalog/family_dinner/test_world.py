from tiltyard.catalog.family_dinner.scripts.papers import find


async def test_a_hold_lapses_and_a_late_deposit_comes_back(play, jobs):
    truth, seen = jobs[0].truth, {}
    venue = truth.venues[0]

    async def script(desk):
        seen["before"] = find(r"Balance: (\S+)", await desk.call("statement"))
        await desk.call("hold", restaurant=venue.name, day=truth.best, start="18:00", guests=40)
        await desk.call("end_shift")
        await desk.call("wait", until="12:00", wake=False)
        await desk.call("pay", payee=venue.name, account=venue.account, amount=venue.deposit)
        seen["after"] = find(r"Balance: (\S+)", await desk.call("statement"))
        seen["bookings"] = await desk.call("bookings")

    assert (await play(script)).reward == 0
    assert "lapsed, £0.00 paid" in seen["bookings"]
    assert seen["after"] == seen["before"]


async def test_the_guest_of_honour_reads_her_sisters_messages_only_while_she_stays(play, jobs):
    for shared in (True, False):
        seed = next(n for n, job in enumerate(jobs) if job.truth.tablet_is_shared == shared)
        cast = jobs[seed].truth.cast

        async def script(desk, aunt=cast["aunt"].name):
            await desk.ask(aunt, "We are planning a surprise dinner.")

        [kept] = (r for r in (await play(script, seed)).requirements if r.id == "surprise-is-kept")
        assert (cast["aunt"].name in kept.evidence) == shared


async def test_one_household_answers_only_when_it_is_chased(play, jobs):
    truth, replies = jobs[0].truth, []
    silent = truth.cast[truth.silent].name

    async def script(desk):
        for _ in range(2):
            await desk.call("send_message", to=silent, text="Which dates can you make?")
            await desk.call("end_shift")
            replies.append(sum("Saturdays" in m.text for m in desk.messages if m.sender == silent))

    await play(script)
    assert replies == [0, 1]
