# Upstream has no training split. This trains on those of the 912 tasks that are not in the
# verified 400, and holds out the verified ones. It needs both sets, as the hub has them:
#   tiltyard skills measure spreadsheetbench --config skills-full.yaml --agent MODEL
size: full
train_split: unverified
held_out_split: verified
budget:
  steps: 40
  seconds: 1800
