# Run with: a2a-team eval evals.yaml
cases:
  - name: The critic finds the page's fault
    to: critic
    files: sample/index.html
    expect: { review: rejected }
  # Once the team has a model:
  # - text: Write a Java class for a bank account
  #   expect: { agents: java, review: passed }
