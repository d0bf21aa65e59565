import { afterEach, expect, test, vi } from "vitest";
import { openMachine } from "./machine.ts";

afterEach(() => vi.unstubAllEnvs());

test.each([
  [{ jobs: 4 }, ["4", "5", "6", "7"]],
  [{ jobs: 3, ranks: 2 }, ["4,5", "6,7", "4,5"]],
  [{ jobs: 1, ranks: 4 }, [undefined]],
  [{ jobs: 2, device: "cpu" }, [undefined, undefined]],
])("with %j, stages side by side share out the visible GPUs", async (options, expected) => {
  vi.stubEnv("CUDA_VISIBLE_DEVICES", "4,5,6,7");
  const machine = await openMachine(options, () => {});
  expect(expected.map((_, slot) => machine.variables(slot).CUDA_VISIBLE_DEVICES)).toEqual(expected);
});
