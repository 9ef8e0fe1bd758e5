model: HuggingFaceTB/SmolLM2-135M-Instruct
warm_start: 25
guide: true
steps: 6
rounds: 3
tasks: 8
group: 8
reply_tokens: 16
budget: {steps: 6}
held_out_seeds: 1000-1001  # The scores are taken afterwards, on other seeds.
rig:
  allowance: {rollouts: 192}
  band: 0.05-0.8           # With a guide, a task that is always failed still teaches.
  weaknesses: 1
  plain_share: 0
