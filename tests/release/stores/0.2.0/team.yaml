version: 1
name: fixture
store: ${STORE:-}
agents:
  desk: { run: ./desk.ts, calls: [clerk] }
  clerk: { run: ./clerk.ts }
  handbook: { role: docs, folder: ./docs, expose: true }
  writer: { run: ./writer.ts, review: { by: [critic] }, expose: true }
  critic: { role: reviewer, checks: [syntax] }
  graph: { run: ./graph.ts, expose: true }
  keeper:
    run: ./keeper.ts
    model: { name: ./model.ts, price: { input: 1, output: 2 } }
    expose: true
