import { defineConfig } from "vitest/config";

const all = "packages/{*,*/*}/src/**/*.test.ts";
const slow = "packages/{*,*/*}/src/**/*.slow.test.ts";

// The limits only catch hangs: speed is measured by `npm run bench`, never by a test.
const limits = { testTimeout: 1_200_000, hookTimeout: 1_200_000 };
const shared = { ...limits, globalSetup: "packages/testing/src/run-folder.ts" };

export default defineConfig({
  test: {
    // Left to itself, vitest keeps a core for its own process, which mostly waits.
    maxWorkers: "100%",
    projects: [
      {
        test: {
          ...shared,
          name: "unit",
          include: [all],
          exclude: [slow],
          // Importing the product takes longer than most files' tests, so files share a process.
          isolate: false,
          setupFiles: ["packages/testing/src/between-files.ts"],
        },
      },
      { test: { ...shared, name: "slow", include: [slow] } },
    ],
  },
});
