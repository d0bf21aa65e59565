import { join } from "node:path";
import type { Machine } from "@crosstrain/backends";
import type { EnvironmentName, PythonEnvironment, PythonOptions } from "@crosstrain/environments";
import { fingerprint } from "@crosstrain/files";
import { pluginVariables } from "@crosstrain/plugins";
import type { PreparedStudy } from "../plan/prepare-study.ts";

/** The same machine, with Python processes that know every task of the study, and its held-out problems. */
export function withPlugins(
  machine: Machine,
  { out, data, plugins, heldOutFile }: PreparedStudy,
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
      env: {
        ...python.env,
        ...(await pluginVariables(data.catalog, python, { ...options, folder })),
        CROSSTRAIN_HELD_OUT: heldOutFile ?? "",
      },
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
