# A LangGraph planner that fans out to three agents and hands their findings to a fourth
# Try: a2a-team ask "Plan two days in Busan"
# It needs: npm install @langchain/langgraph@1.7 @langchain/core@1.5
version: 1
name: langgraph
port: 7480
model: none # with a model, the writer turns the findings into prose

agents:
  planner:
    run: ./planner.ts
    port: 7481
    description: Plans a short trip
    calls: [sights, food, transport, writer]
  sights: { role: docs, port: 7482, folder: ./guides/sights, description: Knows what to see }
  food: { role: docs, port: 7483, folder: ./guides/food, description: Knows what to eat }
  transport: { role: docs, port: 7484, folder: ./guides/transport, description: Knows how to get around }
  writer:
    run: ./writer.ts
    port: 7485
    description: Writes an itinerary from findings
