import { defineConfig } from "vitest/config";

// The limits only catch hangs: speed is measured by `npm run bench`, never by a test.
const shared = { testTimeout: 600_000, hookTimeout: 1_200_000 };
const slow = "packages/*/src/**/*.slow.test.ts";

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: "unit", include: ["packages/*/src/**/*.test.ts"], exclude: [slow] } },
      { test: { ...shared, name: "slow", include: [slow] } },
    ],
  },
});
