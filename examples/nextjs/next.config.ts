import type { NextConfig } from "next";

export default {
  serverExternalPackages: ["a2a-team"],
  outputFileTracingIncludes: { "/api/agent/**": ["./team.yaml"] },
  turbopack: { root: import.meta.dirname },
} satisfies NextConfig;
