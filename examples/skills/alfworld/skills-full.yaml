# tiltyard skills measure alfworld --config skills-full.yaml --agent AGENT
size: full
train_split: train
held_out_split: valid_unseen
budget: {steps: 100}  # The game itself ends after 50 commands.
