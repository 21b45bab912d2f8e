# One job goes to three coders, with one, two and three reviewers; the first result that passes wins
# Try: a2a-team ask --to careful-tests --file sample/median.py --file sample/test_median.py
# The sample's test only agrees with itself, which `strength` finds with no model. With a model:
#   a2a-team ask "Write a function that merges overlapping intervals" --out result
version: 1
name: dev-large
port: 7430
model: none # the coders need one, such as openai/gpt-6-luna

agents:
  manager:
    role: orchestrator
    port: 7431
    calls: [quick, careful, thorough]
    dispatch: all
    combine: first
    requirements: true

  quick:
    role: assistant
    port: 7432
    description: Writes code with tests
    instruction: &coding >-
      Write in the programming language that the request names, and in Python if it names none.
      Use only the standard library, and give each public function and class a doc comment.
      Put tests in a file of their own: unittest in test_NAME.py, node:test in NAME.test.js
      or NAME.test.ts, JUnit 5 in NameTest.java. Start each file with a line `=== FILE: path ===`.
    review: { by: [quick-tests], reworks: 1 }
  quick-tests: { role: reviewer, port: 7433, checks: [syntax, tests] }

  careful:
    role: assistant
    port: 7434
    description: Writes tidy code with strong tests
    instruction: *coding
    review: { by: [careful-style, careful-tests], reworks: 2 }
  careful-style: { role: reviewer, port: 7435, checks: [syntax, lint, docstrings] }
  careful-tests: { role: reviewer, port: 7436, checks: [syntax, tests, strength], expose: true }

  thorough:
    role: assistant
    port: 7437
    description: Writes code that handles the edge cases
    instruction: *coding
    review: { by: [thorough-style, thorough-tests, thorough-reader], reworks: 3 }
  thorough-style: { role: reviewer, port: 7438, checks: [syntax, lint, docstrings] }
  thorough-tests: { role: reviewer, port: 7439, checks: [syntax, tests, strength] }
  thorough-reader:
    role: reviewer
    port: 7440
    checks: [{ rubric: Empty and invalid input is handled and tested. }]
