# tiltyard skills measure webarena --config THIS_FILE --data config.json --agent MODEL
size: smoke
train_split: non-hard
held_out_split: hard
budget:
  steps: 15
