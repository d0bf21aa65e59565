import { productPath } from "@crosstrain/files";

export interface EnvironmentSpec {
  name: string;
  /** A requirements file that pins every package, indirect ones too. */
  lockFile: string;
  /** What an interpreter of the user's own must be able to import. */
  modules: readonly string[];
  /** The newest Python 3 for which the lock can be installed, such as 12 for 3.12. */
  newestMinor: number;
}

export const OLDEST_MINOR = 11;

const TRAINER_MODULES = ["torch", "numpy", "pyarrow", "safetensors", "pydantic", "tensorboardX", "quickjs"];

const CATALOG = {
  dev: { modules: ["pytest", "pyarrow", "datasets", "tokenizers", "quickjs"], newestMinor: 14 },
  rewards: { modules: ["quickjs"], newestMinor: 14 },
  grader: { modules: ["quickjs", "pydantic"], newestMinor: 14 },
  trainer: { modules: TRAINER_MODULES, newestMinor: 14 },
  trl: { modules: [...TRAINER_MODULES, "trl", "peft", "transformers", "datasets"], newestMinor: 14 },
  verl: { modules: ["torch", "verl", "ray", "quickjs"], newestMinor: 12 },
  peers: { modules: ["verifiers", "reasoning_gym", "math_verify", "pyarrow", "quickjs"], newestMinor: 13 },
  wandb: { modules: ["wandb"], newestMinor: 14 },
};

export type EnvironmentName = keyof typeof CATALOG;

export const ENVIRONMENT_NAMES = Object.keys(CATALOG) as EnvironmentName[];

/** The package that gives one of an environment's `modules`. */
export function packageOf(module: string): string {
  return module === "quickjs" ? "quickjs-ng" : module.replaceAll("_", "-");
}

export function specOf(name: EnvironmentName): EnvironmentSpec {
  return { name, lockFile: productPath("packages/environments/locks", `${name}.txt`), ...CATALOG[name] };
}
