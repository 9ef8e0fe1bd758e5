# tiltyard skills measure officeqa --config skills-smoke.yaml --agent AGENT
# Shows that the parts work. It also runs with --data examples/officeqa.
size: smoke
train_split: easy
held_out_split: hard
budget: {steps: 30}
