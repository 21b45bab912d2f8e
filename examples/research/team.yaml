# Search, code and data-analysis agents; it analyses an attached CSV
# Try: a2a-team ask "Analyse this CSV" --file sales.csv
version: 1
name: research
port: 7460
model: none # with one, the coder answers questions about the data by running code on it

agents:
  lead:
    role: orchestrator
    port: 7461
    calls: [search, coder, analyst]
    fallback: [search, coder]
  search:
    role: web
    port: 7462
    enabled_if: TAVILY_API_KEY
    search: { provider: tavily, key: "${TAVILY_API_KEY}" }
  coder:
    role: assistant
    port: 7463
    description: Calculates, and writes and runs programs
    instruction: Work out every figure by running code, and never by guessing. Say how you got it.
    tools: [run_code]
    skills:
      - { id: compute, name: Compute, description: Runs a program, tags: [python, calculate, simulate, 계산, 코드] }
  analyst:
    run: ./analyst.ts
    port: 7464
    description: Analyses the data of an attached CSV file
    calls: [coder]
    skills:
      - id: analyse
        name: Data analysis
        description: Sums up each column of a table, with totals and averages
        tags: [csv, data, table, analyse, analyze, 데이터, 분석]
        examples: [Which region has the highest revenue in this file?, 첨부한 표의 평균과 합계를 알려 줘]
