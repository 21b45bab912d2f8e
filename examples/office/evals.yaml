# Run with: a2a-team eval evals.yaml
cases:
  - text: How many days of annual leave do I get?
    expect: { contains: "18", source: handbook.pdf, basis: documents }
  - text: List my files
    expect: { contains: weekly-meeting.md, agents: files }
