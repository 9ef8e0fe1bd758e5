# A quick trial of the protocol, on Lite from the hub and its official images:
#   tiltyard skills measure swebench --config skills-smoke.yaml --agent MODEL
size: smoke
train_split: lite-dev
held_out_split: lite
budget:
  steps: 50
  seconds: 1200
