# tiltyard skills measure miniwob --config THIS_FILE --agent MODEL
size: smoke
train_split: train
held_out_split: test
budget:
  steps: 15
