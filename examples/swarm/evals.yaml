# Run with: a2a-team eval evals.yaml
cases:
  - name: Fermat's test is outvoted
    text: Is 561 a prime number?
    expect: { contains: 561 is not, agents: [division, miller-rabin, fermat] }
  - text: Is 97 a prime number?
    expect: { contains: 97 is a prime }
