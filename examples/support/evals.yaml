# Run with: a2a-team eval evals.yaml
cases:
  - text: How long does a refund take?
    expect: { contains: five working days, source: policies.md, basis: documents }
  - turns:
      - How long does standard delivery take?
      - How do I reset a password?
    expect: { contains: Forgot password, agents: policies }
