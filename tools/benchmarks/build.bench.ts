/** The default recipe, built and then verified. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { measureCommand } from "./measure-command.ts";

const out = mkdtempSync(join(tmpdir(), "crosstrain-bench-"));
try {
  const targets = { seconds: "20 s on 2 cores", memory: "under 1,000 MB" };
  measureCommand("default build", ["build", "paper", "--out", out], { targets });
  measureCommand("verify, both formats", ["verify", out]);
} finally {
  rmSync(out, { recursive: true });
}
