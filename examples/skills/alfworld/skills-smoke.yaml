# tiltyard skills measure alfworld --config skills-smoke.yaml --agent AGENT
# Shows that the parts work. It needs neither the train nor the valid_unseen games.
size: smoke
train_split: valid_train
held_out_split: valid_seen
budget: {steps: 60}  # The game itself ends after 50 commands.
