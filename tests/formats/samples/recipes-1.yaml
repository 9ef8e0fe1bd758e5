format: 1
recipes:
  - instances: ["some__project-*"]
    path: .
    python: "3.11"
    requirements: [pytest==7.4.4]
