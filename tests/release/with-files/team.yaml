version: 1
name: fixture
store: ${STORE:-}
agents:
  desk: { run: ./desk.mjs, calls: [clerk] }
  clerk: { run: ./clerk.mjs }
