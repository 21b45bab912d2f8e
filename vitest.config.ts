import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["src/**/*.test.ts", "tests/**/*.test.ts"],
    exclude: ["tests/model/**"],
    setupFiles: ["tests/support/offline.ts"],
    // These bound a hang. No test asserts a speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    maxWorkers: 3,
    // The validation suite for LangGraph checkpointers calls `describe` and `it` as globals.
    globals: true,
  },
});
