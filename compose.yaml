# The team in deploy/team.yaml, with workers, Postgres and Redis. See docs/deploy.md.
name: a2a-team

x-agent: &agent
  build: .
  init: true
  restart: unless-stopped
  # Running tasks get 8 seconds to finish, and are then handed back.
  stop_grace_period: 15s
  environment:
    A2A_TEAM_SECRET: ${A2A_TEAM_SECRET:?See docs/deploy.md}
    CLIENT_TOKEN: ${CLIENT_TOKEN:?See docs/deploy.md}
    DATABASE_URL: postgres://postgres:${POSTGRES_PASSWORD:?See docs/deploy.md}@postgres/postgres
    REDIS_URL: redis://redis
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - ./deploy/team.yaml:/app/team/team.yaml:ro
    - ./examples/office/docs:/app/examples/office/docs:ro
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  team:
    <<: *agent
    command: [up]
    ports: ["127.0.0.1:7400:7400", "127.0.0.1:7401:7401"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7401/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 60s

  lead-worker:
    <<: *agent
    command: [serve, lead, --worker]

  handbook-worker:
    <<: *agent
    command: [serve, handbook, --worker]
    scale: 2

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?See docs/deploy.md}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, which the server that first makes the database does not listen on.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # It keeps nothing: a lost queue is filled again from Postgres.
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  postgres:
