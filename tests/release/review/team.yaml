version: 1
name: fixture
sandbox: none
agents:
  desk: { run: ./desk.mjs, calls: [writer] }
  writer: { run: ./writer.mjs, review: { by: [critic] } }
  critic: { role: reviewer, checks: [syntax] }
