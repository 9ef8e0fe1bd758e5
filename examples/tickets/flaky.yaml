format: 1
layers:
  - flaky: {tool: look_up, chance: 0.5}
