# Run with: a2a-team eval evals.yaml
cases:
  - text: Plan two days in Busan
    expect: { contains: Busan, agents: [sights, food, transport, writer] }
  - text: What is Busan known for?
    to: food
    expect: { contains: Jagalchi Market, basis: documents }
