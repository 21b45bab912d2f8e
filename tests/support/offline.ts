// No test may reach a paid service, send telemetry or look for cloud credentials, whatever the shell has set.
for (const name of Object.keys(process.env)) {
  if (/_API_KEY$|^(LANGSMITH|LANGCHAIN|OTEL|A2A_TEAM)_|^GOOGLE_APPLICATION_CREDENTIALS$/.test(name))
    delete process.env[name];
}
Object.assign(process.env, {
  DO_NOT_TRACK: "1",
  LANGSMITH_TRACING: "false",
  NEXT_TELEMETRY_DISABLED: "1",
  HF_HUB_DISABLE_TELEMETRY: "1",
  METADATA_SERVER_DETECTION: "none",
  AWS_EC2_METADATA_DISABLED: "true",
});
