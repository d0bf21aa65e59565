/**
 * Unit test files share a process, so each leaves it as it found it. `vi.mock` would miss the modules that are loaded
 * already and outlast its file: use `vi.spyOn`.
 */
import { syncBuiltinESMExports } from "node:module";
import { afterAll, vi } from "vitest";

afterAll(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});
