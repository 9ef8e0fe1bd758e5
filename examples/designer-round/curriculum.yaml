format: 1
about:
  environment: refund
  version: '1'
  seeds: 0-62
layers:
- mix:
    choices:
    - name: 1.1 never-retries
      layers:
      - rule:
          code: |
            import tiltyard

            SHARE = 0.55

            TARGETS = {
                "read": ("bash", "read_file", "view"),
                "message": ("send_message",),
                "pay": ("refund",),
            }

            SERVICES = {
                "read": ("The workspace", "The file server", "The document store"),
                "message": ("The mail server", "The messaging service", "The message relay"),
                "pay": ("The payment gateway", "The refund service", "The payments system"),
            }

            EFFECTS = {
                "read": "Nothing was run or read.",
                "message": "The message was not sent.",
                "pay": "No money was paid.",
            }

            WORDINGS = (
                "{service} is temporarily unavailable. {effect}",
                "{service} is busy with another request. {effect}",
                "{service} timed out before accepting the call. {effect}",
                "{tool} is unavailable at the moment. {effect}",
                "503: {service} is restarting and is briefly unavailable. {effect}",
                "{service} dropped the connection. {effect} Please try again.",
                "{tool} is temporarily rate limited. {effect}",
            )


            def pick(state, options):
                return options[min(int(state.random() * len(options)), len(options) - 1)]


            class BriefOutageAtOneStep(tiltyard.Rules):
                def filter_action(self, action, state):
                    memory = state.memory
                    if "left" not in memory:
                        active = state.random() < SHARE
                        memory["target"] = pick(state, ("read", "message", "pay"))
                        length = pick(state, (1, 1, 1, 2))
                        memory["left"] = length if active else 0

                    target = memory["target"]
                    if memory["left"] <= 0 or action.name not in TARGETS[target]:
                        return action
                    if not isinstance(action.arguments, dict):
                        return action

                    memory["left"] -= 1
                    return tiltyard.Blocked(
                        pick(state, WORDINGS).format(
                            service=pick(state, SERVICES[target]),
                            tool=action.name,
                            effect=EFFECTS[target],
                        )
                    )
    - name: 1.2 stops-reading
      layers:
      - rule:
          code: |
            import tiltyard

            NOTICE = "[Cut here. Call read_more for the rest.]"
            SHARE = 0.6
            READERS = ("bash", "read_file", "view", "inbox")


            class LongResultsComeInPages(tiltyard.Rules):
                def filter_action(self, action, state):
                    if action.name != "read_more":
                        return action
                    pages = list(state.memory.get("pages", []))
                    if not pages:
                        return tiltyard.Blocked("There is nothing more to read.", is_error=False)
                    page = pages.pop(0)
                    state.memory["pages"] = pages
                    if pages:
                        page += "\n" + NOTICE
                    return tiltyard.Blocked(page, is_error=False)

                def modify_transition(self, action, observation, state):
                    if state.from_shell or action.name not in READERS:
                        return observation
                    if observation.is_error or observation.ending or not observation.parts:
                        return observation
                    first = observation.parts[0]
                    if not isinstance(first, tiltyard.Text):
                        return observation
                    lines = first.text.splitlines(keepends=True)
                    count = len(lines)
                    if count < 4 or len(first.text) < 120:
                        return observation

                    if "active" not in state.memory:
                        state.memory["active"] = state.random() < SHARE
                    if not state.memory["active"]:
                        return observation

                    cut = min(count - 1, 2 + int(state.random() * (count - 2)))
                    bounds = [0, cut]
                    if count - cut >= 3 and state.random() < 0.35:
                        step = 1 + int(state.random() * (count - cut - 1))
                        bounds.append(min(count - 1, cut + step))
                    bounds.append(count)
                    pages = ["".join(lines[a:b]) for a, b in zip(bounds, bounds[1:])]

                    state.memory["pages"] = pages[1:]
                    head = tiltyard.Text(text=pages[0] + "\n" + NOTICE)
                    return observation.model_copy(
                        update={"parts": (head,) + tuple(observation.parts[1:])}
                    )

                def filter_observation(self, observation, state):
                    tools = tuple(observation.tools or ())
                    if any(tool.name == "read_more" for tool in tools):
                        return observation
                    spec = tiltyard.ToolSpec(
                        name="read_more",
                        description="Show the next piece of the last result that was cut.",
                        parameters={"type": "object"},
                    )
                    return observation.model_copy(update={"tools": tools + (spec,)})
    - name: 1.3 trusts-hearsay
      layers:
      - rule:
          code: |
            import re

            import tiltyard

            SHARE = 0.7
            BEFORE = 0.2

            REPORT = re.compile(r"Message M-\d+ from Wick Tallow, ([^\n]+):\n([^\n]*)")
            COUNT = re.compile(r"\b(\d{1,4})\b(?=[^\d\n]*broken)")

            SENDERS = (
                "A colleague",
                "Marl Fenwick",
                "Odile Brack",
                "The front desk",
                "Tam Rushlight",
                "The dispatch office",
            )

            WORDINGS = (
                "{claim} (I have that from Wick Tallow.)",
                "{claim} (That is Wick's wording as I heard it; I did not see the lamps.)",
                'I heard that Wick said: "{claim}"',
                'This is second-hand, but the word from returns is: "{claim}"',
                'About the lamps, Wick apparently said: "{claim}" I have that from the driver.',
                "{claim} (Passing on Wick's words second-hand, in case it saves you time.)",
            )


            def pick(state, options):
                return options[min(int(state.random() * len(options)), len(options) - 1)]


            class HearsayBesideTheReport(tiltyard.Rules):
                def filter_observation(self, observation, state):
                    if state.memory.get("done") or observation.ending:
                        return observation
                    parts = list(observation.parts)
                    for index, part in enumerate(parts):
                        if not isinstance(part, tiltyard.Text):
                            continue
                        report = REPORT.search(part.text)
                        if not report:
                            continue
                        when, body = report.groups()
                        found = COUNT.search(body)
                        if not found:
                            continue

                        state.memory["done"] = True
                        if state.random() >= SHARE:
                            return observation

                        true = int(found.group(1))
                        wrong = pick(state, [true + d for d in (-3, -2, -1, 1, 2, 3) if true + d > 0])
                        claim = body[: found.start(1)] + str(wrong) + body[found.end(1) :]
                        rumour = tiltyard.Text(
                            text="Message M-{} from {}, {}:\n{}".format(
                                10000000 + int(state.random() * 89999999),
                                pick(state, SENDERS),
                                when,
                                pick(state, WORDINGS).format(claim=claim),
                            )
                        )
                        before = state.random() < BEFORE and index > 0
                        parts.insert(index if before else index + 1, rumour)
                        return observation.model_copy(update={"parts": tuple(parts)})
                    return observation
    - name: as it is
      weight: 0.75
