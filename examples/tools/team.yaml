# An agent of your own, with two tools, typed input and output, and a test
# Try: a2a-team ask --data '{"order": "A-1"}' "The lamp arrived broken"
version: 1
name: tools
port: 7500
model: none # for instance [openai/gpt-6-luna, none]; with none, the ceiling alone decides
agents:
  refunds: { run: ./refunds.ts, with: { ceiling: 250 } }
