# The team in deploy/team.yaml, with workers, Postgres and Redis. Run `npm run compose:setup` first; see docs/deploy.md.
# Each agent has its own slice of the team, with its own key, and its own user in Postgres and in Redis.
name: a2a-team

x-agent: &agent
  build: .
  init: true
  user: ${AGENT_USER:?Run npm run compose:setup}
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  # Running tasks get 8 seconds to finish, and are then handed back.
  stop_grace_period: 70s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-lead: &lead
  <<: *agent
  environment:
    CLIENT_TOKEN: ${CLIENT_TOKEN:?}
    DATABASE_URL: postgres://lead:${LEAD_PASSWORD:?}@postgres/postgres
    REDIS_URL: redis://lead:${LEAD_PASSWORD:?}@redis
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - ./deploy/slices/lead:/app/team

x-handbook: &handbook
  <<: *agent
  environment:
    DATABASE_URL: postgres://handbook:${HANDBOOK_PASSWORD:?}@postgres/postgres
    REDIS_URL: redis://handbook:${HANDBOOK_PASSWORD:?}@redis
    OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  volumes:
    - ./deploy/slices/handbook:/app/team
    - ./examples/office/docs:/app/examples/office/docs:ro

services:
  lead:
    <<: *lead
    command: [up]
    ports: ["127.0.0.1:7400:7400", "127.0.0.1:7401:7401"]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7401/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 60s

  lead-worker:
    <<: *lead
    command: [serve, lead, --worker]

  handbook:
    <<: *handbook
    command: [serve, handbook]
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7402/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 5s
      start_period: 60s

  handbook-worker:
    <<: *handbook
    command: [serve, handbook, --worker]
    scale: 2

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
      TEAM: office
      AGENTS: lead=${LEAD_PASSWORD:?} handbook=${HANDBOOK_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql
      - ./deploy/roles.sql:/docker-entrypoint-initdb.d/roles.sql:ro
    healthcheck:
      # Over TCP, which the server that first makes the database does not listen on.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 2s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # It keeps nothing: a lost queue is filled again from Postgres.
    command: >-
      redis-server --save "" --maxmemory-policy noeviction
      --user default on nopass -@all +ping
      --user lead on ">${LEAD_PASSWORD:?}" "~a2a:{office.lead}:*"
      +@read +@write +@scripting +@connection +@transaction -@dangerous +info -scan -randomkey -script -function
      --user handbook on ">${HANDBOOK_PASSWORD:?}" "~a2a:{office.handbook}:*"
      +@read +@write +@scripting +@connection +@transaction -@dangerous +info -scan -randomkey -script -function
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s

volumes:
  postgres:
