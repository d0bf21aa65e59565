import { join } from "node:path";
import type { EnvironmentName, PythonEnvironment, PythonOptions } from "@crosstrain/environments";
import { pluginVariables } from "@crosstrain/plugins";
import { fingerprint } from "../plan/fingerprint.ts";
import type { PreparedStudy } from "../plan/prepare-study.ts";
import type { Machine } from "./machine.ts";

/** The same machine, with Python processes that know every task of the study. */
export function withPlugins(
  machine: Machine,
  { out, data, plugins }: PreparedStudy,
  options: PythonOptions,
): Machine {
  // A stage that is running keeps the code that its id stands for, though the user edits the plug-in.
  const folder = join(out, "plugins", fingerprint([plugins, data.catalog.description]));
  const environments = new Map<EnvironmentName, Promise<PythonEnvironment>>();
  const open = async (name: EnvironmentName): Promise<PythonEnvironment> => {
    const python = await machine.python(name);
    if (name === "wandb") return python;
    return {
      ...python,
      env: { ...python.env, ...(await pluginVariables(data.catalog, python, { ...options, folder })) },
    };
  };
  return {
    ...machine,
    python(name) {
      if (!environments.has(name)) environments.set(name, open(name));
      return environments.get(name)!;
    },
  };
}
