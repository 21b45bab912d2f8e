# a2a-team with the drivers for Postgres and Redis. Mount or copy a team into /app/team; see docs/deploy.md.

FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm pack --pack-destination /tmp
# Above the team's folder, so that its own modules can import a2a-team.
WORKDIR /app
RUN npm install --prefix . --ignore-scripts --no-audit --no-fund /tmp/a2a-team-*.tgz pg@8 bullmq@6.9 ioredis@5

FROM node:22-bookworm-slim
COPY --from=build /app/node_modules /app/node_modules
RUN install -d -o node -g node /app/team /app/team/.a2a-team
ENV NODE_ENV=production PATH=/app/node_modules/.bin:$PATH
USER node
WORKDIR /app/team
ENTRYPOINT ["a2a-team"]
CMD ["up"]
