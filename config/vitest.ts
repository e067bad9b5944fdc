import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts", "../../config/*.test.ts"],
    setupFiles: [fileURLToPath(new URL("seed-properties.ts", import.meta.url))],
    // Tests assert results and never speed, so a busy machine must not fail them.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
