# Upstream's train split has no tests, so this trains on dev, whose repositories are not Verified's:
#   tiltyard skills measure swebench --config skills-full.yaml --agent MODEL
size: full
train_split: dev
held_out_split: verified
budget:
  steps: 150
  seconds: 3600
