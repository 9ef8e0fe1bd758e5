format: 1
environment: toy24
environment_version: '1'
writer: openai/some-model
seeds: 0-5
retrieval:
  top: 1
lessons:
- when: When an invoice gives new bank details
  advice: Confirm them with the supplier before you schedule the payment.
- when: When you combine numbers into an expression
  advice: Call `check`, and try again if it is wrong.
  seeds: 1-2,4
  task_ids:
  - 1 2 3 4
  evidence: Three episodes submitted a wrong slate.
- when: When a patient's chart lists an allergy
  advice: Hold the dose and ask the pharmacist.
