# The first rule that matches decides.
rules:
  - { action: deploy to production, then: deny }
  - { risk: [read, reversible], then: allow } # all that the coder does in its private copy
default: ask
