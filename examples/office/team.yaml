# Answers from your documents, with file and page
# Try: a2a-team ask "How many days of annual leave do I get?"
version: 1
name: office
port: 7400
model: none # for instance [openai/gpt-5-mini, none], with OPENAI_API_KEY in .env

agents:
  lead:
    role: orchestrator
    port: 7401
    calls: [handbook]
    fallback: [handbook]
  handbook:
    role: docs
    port: 7402
    folder: ./docs
