# A quick trial of the protocol, on any one set of at least four tasks:
#   tiltyard skills measure spreadsheetbench --config skills-smoke.yaml --agent MODEL --data PATH
size: smoke
budget:
  steps: 20
  seconds: 600
