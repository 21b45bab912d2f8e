# Run with: a2a-team eval evals.yaml
cases:
  - text: Analyse this CSV
    files: sales.csv
    expect: { agents: analyst, contains: revenue }
  - text: 첨부한 표의 평균과 합계를 알려 줘
    files: sales.csv
    expect: { agents: analyst }
