# The team that compose.yaml runs.
version: 1
name: office
port: 7400
model: [openai/gpt-6-luna, none]
store: ${DATABASE_URL}
queue: ${REDIS_URL}
clients:
  admin: { token: "${CLIENT_TOKEN}", admin: true }

agents:
  lead:
    role: orchestrator
    calls: [handbook]
    fallback: [handbook]
    host: 0.0.0.0
    public_url: http://127.0.0.1:7401 # where clients reach it
  handbook:
    role: docs
    folder: ../examples/office/docs
    host: 0.0.0.0
    public_url: http://handbook:7402 # where the other containers reach it
