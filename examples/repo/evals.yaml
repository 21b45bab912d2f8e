# Run with: a2a-team eval evals.yaml
cases:
  - name: A fix that no test proves is rejected
    to: critic
    files: untested.patch
    expect: { review: rejected }
  # Once the team has a model:
  # - text: A cart's total ignores the quantity. Fix it.
  #   expect: { review: passed }
