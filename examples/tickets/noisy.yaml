format: 1
layers:
  - distractor: {text: "Sent from my phone. Our office is closed on Friday."}
  - limit_steps: {steps: 5}
