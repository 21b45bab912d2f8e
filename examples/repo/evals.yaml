# Run with: a2a-team eval evals.yaml
cases:
  - name: A fix that no test proves is rejected
    to: critic
    files: untested.patch
    expect: { review: rejected }
  - name: The coder says that it needs a model
    text: A cart's total ignores the quantity. Fix it.
    expect: { state: failed } # with a model: review: passed
