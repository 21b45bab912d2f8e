# Run with: a2a-team eval evals.yaml
cases:
  - name: A test that only agrees with itself is rejected
    to: careful-tests
    files: [sample/median.py, sample/test_median.py]
    expect: { review: rejected, contains: strength }
  - name: The quick reviewer does not look that far
    to: quick-tests
    files: [sample/median.py, sample/test_median.py]
    expect: { review: passed }
