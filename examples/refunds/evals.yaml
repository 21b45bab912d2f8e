# Run with: a2a-team eval evals.yaml
cases:
  - name: A refund waits for the staff
    as: customer
    text: The lamp arrived broken
    data: { order: A-1 }
    expect: { state: working }
  - name: Nobody gets a refund of another's order
    as: shop
    text: The lamp arrived broken
    data: { order: A-1 }
    expect: { contains: You have no order A-1 }
