/** The Python that `pip install crosstrain` went into. Where it can do a job, no environment is made for that job. */
import { readFile } from "node:fs/promises";
import { productPath } from "@crosstrain/files";
import { type EnvironmentName, packageOf, specOf } from "./catalog.ts";
import { type Interpreter, probe } from "./interpreter.ts";

/** Set by the Python package. */
const HOST_VARIABLE = "CROSSTRAIN_HOST_PYTHON";

/** The others are our own test environments. */
const JOBS: readonly EnvironmentName[] = ["rewards", "grader", "trainer", "trl", "wandb"];

/** The oldest and the newest that the trainer's tests have passed on. It relies on internals of TRL and transformers. */
export const SUPPORTED: Readonly<Record<string, readonly [oldest: string, newest: string]>> = {
  torch: ["2.8", "2.16"],
  transformers: ["5.27", "5.27"],
  trl: ["1.20", "1.21"],
  peft: ["0.19", "0.22"],
};

/** TRL does not bring it, and it is too small a reason for a second PyTorch. */
export const LENT_MODULE = "peft";

/** The host's copy would be imported before ours, and another version would give other rows and scores. */
const PINNED = ["reasoning_gym", "math_verify"];

export async function lockedVersion(module: string, lockFile: string): Promise<string> {
  return new RegExp(`^${packageOf(module)}==(\\S+)`, "m").exec(await readFile(lockFile, "utf8"))![1]!;
}

/** By major and minor version alone. */
function rank(version: string): number {
  const [major, minor] = version.split(".").map((part) => Number.parseInt(part, 10));
  return major! * 1000 + minor!;
}

async function obstacles(
  { missingModules, versions }: Interpreter,
  modules: readonly string[],
): Promise<string[]> {
  const lacking = modules.filter((module) => module !== LENT_MODULE && missingModules.includes(module));
  const found = lacking.length > 0 ? [`lacks ${lacking.map(packageOf).join(", ")}`] : [];
  for (const module of modules) {
    const [version, range] = [versions[module], SUPPORTED[module]];
    if (version && range && !(rank(range[0]) <= rank(version) && rank(version) <= rank(range[1])))
      found.push(`has ${module} ${version}, outside the supported ${[...new Set(range)].join(" to ")}`);
  }
  for (const module of PINNED) {
    const lock = productPath("packages/environments/locks", `${packageOf(module)}.txt`);
    const [version, pinned] = [versions[module], await lockedVersion(module, lock)];
    if (version && version !== pinned)
      found.push(`has ${packageOf(module)} ${version}, and needs ${pinned} or none`);
  }
  return found;
}

/** Undefined where there is no host, or it cannot do the job, which `onNotice` is then told. */
export async function hostInterpreter(
  name: EnvironmentName,
  onNotice: (message: string) => void = () => {},
): Promise<Interpreter | undefined> {
  const program = process.env[HOST_VARIABLE];
  if (!program || !JOBS.includes(name)) return undefined;
  const { modules } = specOf(name);
  const host = await probe(program, process.env, [...modules, ...PINNED]);
  const found = host ? await obstacles(host, modules) : ["does not start"];
  if (found.length === 0) return host;
  onNotice(`Using crosstrain's own ${name} environment, since ${program} ${found.join("; ")}.`);
  return undefined;
}
