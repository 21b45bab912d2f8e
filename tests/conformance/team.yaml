# The agent for the official conformance kit. docs/protocol.md says how to run the kit against it.
version: 1
name: conformance
allow_private: [127.0.0.1, localhost]
agents:
  subject:
    run: ./agent.ts
    description: Acts out the scenarios of the A2A conformance kit
    port: ${PORT:-7491}
    grpc_port: ${GRPC_PORT:-7492}
