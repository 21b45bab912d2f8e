// No test may reach a paid service, send telemetry or look for cloud credentials, whatever the shell has set.
for (const name of Object.keys(process.env)) {
  if (/_API_KEY$|^(LANGSMITH|LANGCHAIN|OTEL|A2A_TEAM)_|^GOOGLE_APPLICATION_CREDENTIALS$/.test(name))
    delete process.env[name];
}
// Node reads these certificates at every start, which more than doubles its cost. Only npm has a use for them.
if (process.env.NODE_EXTRA_CA_CERTS) process.env.TEST_REGISTRY_CA_CERTS = process.env.NODE_EXTRA_CA_CERTS;
delete process.env.NODE_EXTRA_CA_CERTS;
Object.assign(process.env, {
  DO_NOT_TRACK: "1",
  LANGSMITH_TRACING: "false",
  NEXT_TELEMETRY_DISABLED: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  METADATA_SERVER_DETECTION: "none",
  AWS_EC2_METADATA_DISABLED: "true",
});
