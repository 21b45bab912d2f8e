# A backlog on a small repository, done unattended by a developer and a reviewer, under a policy
# Try: a2a-team ask --file backlog.md
# The policy denies one item and holds one for your yes. The two changes to the code need a model.
#   a2a-team ask --continue RUN yes
#   a2a-team show RUN --audit
#   a2a-team advise
version: 1
name: autopilot
port: 7580
model: none # the coder needs one, such as openai/gpt-6-luna
policy: ./policy.yaml
limits: { model_calls: 500, time: 8h } # for the whole night; add cost_usd to cap it in money

agents:
  pilot:
    role: autopilot
    port: 7581
    calls: [coder, deployer]
    stop: { same_failure: 3, items: 50 }
  coder:
    role: developer
    port: 7582
    repo: shop
    limits: { model_calls: 60, time: 20m } # for each item
    review: { by: [critic] }
  critic:
    role: reviewer
    port: 7583
    repo: shop
    checks:
      - suite: node --test --test-reporter=junit --test-reporter-destination=$REPORT
      - strength
  deployer:
    run: ./deployer.ts
    port: 7584
    with: { repo: shop }
    description: Deploys the shop to staging or to production
