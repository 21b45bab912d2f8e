/** For a test that runs npm, and for any npm that this one runs in turn. */
export const npmEnvironment: NodeJS.ProcessEnv = {
  // What `npm test` itself exports would point the inner npm at this project.
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/i.test(name)),
  ),
  NODE_EXTRA_CA_CERTS: process.env.TEST_REGISTRY_CA_CERTS,
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_fund: "false",
  npm_config_update_notifier: "false",
};
