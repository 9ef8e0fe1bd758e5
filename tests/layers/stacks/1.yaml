# Format 1, with every kind of layer. It must load in every later release.
format: 1
about: {made_by: a test}
layers:
  - setup: {actions: [{name: bash, arguments: {command: "true"}}], reference_steps: 1, show: false}
  - require_before: {first: bash, then: refund, again_after: [wait]}
  - restrict_tools: {deny: [view]}
  - truncate: {characters: 500, tool: bash, more: true}
  - drop_field: {field: colour}
  - distractor: {text: The lift is out of order., chance: 0.5}
  - rumour: {chance: 0.2}
  - flaky: {tool: wait, chance: 0.1, silent: false}
  - garble: {tool: write_file, chance: 0.4}
  - limit_steps: {steps: 90}
  - hint: {text: Ask., after_steps: 1}
  - forget: {every: 50}
  - slow_person: {person: returns, minutes: 5}
  - absent_person: {hours: 1}
  - tighter_deadline: {share: 0.9}
  - extra_attachment
  - link: {environment: toy24, interrupt_after: 2, weight: 0.5, seed_offset: 1, layers: [flaky]}
  - mix:
      choices:
        - {name: plain, weight: 2}
        - layers:
            - rule:
                seconds: 5
                when_refused: [{name: inbox}]
                code: |
                  import tiltyard

                  class Quiet(tiltyard.Rules):
                      pass
