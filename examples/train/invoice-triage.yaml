model: HuggingFaceTB/SmolLM2-135M-Instruct
warm_start: 10
steps: 60
tasks: 8
group: 8
reply_tokens: 16
budget: {steps: 4}
