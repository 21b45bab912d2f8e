# Python, Java and HTML specialists, picked by their cards, with one reviewer
# Try: a2a-team ask --to critic --file sample/index.html
# The sample has a fault, which the critic finds with no model. With a model:
#   a2a-team ask "Write a Java class for a bank account" --out result
version: 1
name: dev-roles
port: 7420
model: none # the specialists need one, such as openai/gpt-6-luna

agents:
  manager:
    role: orchestrator
    port: 7421
    calls: [python, java, html]
    fallback: [python]
    instruction: Choose by the language that the request names. If it names none, choose python.
  python:
    role: assistant
    port: 7422
    description: Writes Python, and any code for which no language is named
    instruction: >-
      Write Python with only the standard library and with docstrings, and unittest tests in test_NAME.py.
      Start each file with a line `=== FILE: path ===`.
    skills:
      - { id: python, name: Python, description: Python with unittest, tags: [python, 파이썬] }
    review: { by: [critic] }
  java:
    role: assistant
    port: 7423
    description: Writes Java
    instruction: >-
      Write Java 17 with only the standard library and with Javadoc, and JUnit 5 tests in NameTest.java.
      Start each file with a line `=== FILE: path ===`.
    skills:
      - { id: java, name: Java, description: Java with JUnit, tags: [java, junit, 자바] }
    review: { by: [critic] }
  html:
    role: assistant
    port: 7424
    description: Writes HTML
    instruction: >-
      Write one valid, accessible HTML5 page, with its styles and scripts inline.
      Start it with a line `=== FILE: index.html ===`.
    skills:
      - { id: html, name: HTML, description: HTML and CSS, tags: [html, css, page, website, 페이지, 웹페이지] }
    review: { by: [critic] }
  critic:
    role: reviewer
    port: 7425
    checks: [syntax, lint, docstrings, tests, strength]
    expose: true
