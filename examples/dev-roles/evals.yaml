# Run with: a2a-team eval evals.yaml
cases:
  - name: The critic finds the page's fault
    to: critic
    files: sample/index.html
    expect: { review: rejected }
  - name: A request for Java goes to the specialist, which needs a model
    text: Write a Java class for a bank account
    expect: { agents: java, state: failed } # with a model: review: passed
