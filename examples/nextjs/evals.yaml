# Run with: a2a-team eval evals.yaml
cases:
  - text: Where is order 1001?
    expect: { contains: has shipped, source: Order book }
  - turns: [Where is my order?, "9999"]
    expect: { contains: There is no order 9999, basis: none }
