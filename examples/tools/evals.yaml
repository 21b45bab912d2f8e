# Run with: a2a-team eval evals.yaml
cases:
  - text: The lamp arrived broken
    data: { order: A-1 }
    expect: { data: { refund: true } }
  - name: An order above the ceiling is not refunded
    text: The lamp arrived broken
    data: { order: A-2 }
    expect: { data: { refund: false } }
