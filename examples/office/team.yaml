# Answers from your documents, then from the web; writes reports and saves them
# Try: a2a-team ask "How many days of annual leave do I get?"
version: 1
name: office
port: 7400
model: none # for instance [openai/gpt-6-luna, none], with OPENAI_API_KEY in .env

agents:
  lead:
    role: orchestrator
    port: 7401
    calls: [handbook, search, files, report]
    fallback: [handbook, search]
  handbook:
    role: docs
    port: 7402
    folder: ./docs
    # embeddings: openai/text-embedding-3-small # searches by meaning, and sends every document to that provider
  search:
    role: web
    port: 7403
    enabled_if: TAVILY_API_KEY
    search: { provider: tavily, key: "${TAVILY_API_KEY}" }
    # confirm: false # searches without asking first when the documents have no answer
  files:
    role: files
    port: 7404
    folder: ./files # or, for Google Drive: drive: { key_file: ./google.json, folder: FOLDER_ID }
    calls: [handbook] # for "index that folder"
  report:
    role: report
    port: 7405
    calls: [handbook, search] # asked about the subject when a request brings no material
