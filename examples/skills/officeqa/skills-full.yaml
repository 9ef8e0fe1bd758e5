# tiltyard skills measure officeqa --config skills-full.yaml --agent AGENT
# Upstream has no training split. It offers the easy questions for tuning, and reports on pro.
size: full
train_split: easy
held_out_split: pro
budget: {steps: 200}
