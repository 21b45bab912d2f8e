import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["tests/model/*.test.ts"], setupFiles: ["tests/support/offline.ts"], testTimeout: 300_000 },
});
