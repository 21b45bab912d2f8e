# Run with: a2a-team eval evals.yaml
cases:
  - name: The critic finds the sample's bug
    to: critic
    files: [sample/emails.py, sample/test_emails.py]
    expect: { review: rejected }
  - name: Code that comes without tests does not pass
    to: critic
    files: sample/emails.py
    expect: { review: rejected }
