# Agents with no boss hand a task on to a better-suited peer, and a panel votes
# Try: a2a-team ask "Is 561 a prime number?"
version: 1
name: swarm
port: 7470
model: none # for instance [openai/gpt-6-luna, none]; with one, the writer takes what no tag claims

agents:
  desk:
    run: ./desk.ts
    port: 7471
    description: Takes requests and hands each to the peer that it is for
    calls: [primes, writer]
    # With this and `allow_private`, an agent of another team file can join while the team runs:
    # registry: { token: "${REGISTRY_TOKEN}" }
  writer:
    role: assistant
    port: 7472
    description: Explains, writes and translates
    calls: [primes]
    tools: [handoff]
  primes:
    role: orchestrator
    port: 7473
    description: Says whether a number is prime, by a vote of three methods
    skills: [{ id: primes, name: Primality, tags: [prime, 소수], examples: ["Is 97 a prime number?"] }]
    calls: [division, miller-rabin, fermat]
    dispatch: all
    combine: vote
  # Fermat's test is fooled by 341, 561 and others, and is then outvoted.
  division: { run: ./division.ts, port: 7474, description: Tries every divisor }
  miller-rabin: { run: ./miller-rabin.ts, port: 7475, description: Runs the Miller-Rabin test }
  fermat: { run: ./fermat.ts, port: 7476, description: Runs Fermat's test to base 2 }
