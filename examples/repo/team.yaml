# A developer that changes your git repository, and a reviewer that proves the change with its tests
# Try: a2a-team check
# With a model:
#   a2a-team ask "A cart's total ignores the quantity. Fix it."
version: 1
name: repo
port: 7560
model: none # the coder needs one, such as openai/gpt-6-luna
limits: { model_calls: 200, time: 1h }

agents:
  coder:
    role: developer
    port: 7561
    repo: shop
    review: { by: [critic], reworks: 3 }
  critic:
    role: reviewer
    port: 7562
    repo: shop
    checks:
      - suite: node --test --test-reporter=junit --test-reporter-destination=$REPORT
      - strength
    expose: true # you may send it a patch of your own, with no model
