# A manager, a coder, and a reviewer that runs the code and sends it back until it passes
# Try: a2a-team ask --to critic --file sample/emails.py --file sample/test_emails.py
# The sample has a bug, which the critic finds with no model. With a model:
#   a2a-team ask "Write a function that validates e-mail addresses" --out result
#   a2a-team verify result
version: 1
name: dev
port: 7410
model: none # the coder needs one, such as openai/gpt-6-luna

agents:
  manager:
    role: orchestrator
    port: 7411
    calls: [coder]
    fallback: [coder]
  coder:
    role: assistant
    port: 7412
    description: Writes code with tests
    instruction: >-
      Write in the programming language that the request names, and in Python if it names none.
      Use only the standard library, and give each public function and class a doc comment.
      Put tests in a file of their own: unittest in test_NAME.py, node:test in NAME.test.js
      or NAME.test.ts, JUnit 5 in NameTest.java. Start each file with a line `=== FILE: path ===`.
    review: { by: [critic], reworks: 3 }
  critic:
    role: reviewer
    port: 7413
    checks: [syntax, lint, docstrings, tests, strength]
    expose: true # you may send it files yourself; the manager may not
