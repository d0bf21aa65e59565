import { pluginFamilies } from "@crosstrain/catalog";
import { type Family, InputError, messageOf, quote } from "@crosstrain/core";
import { PLUGIN_API } from "@crosstrain/rewards";
import { enterPlugin, leavePlugin, quietly } from "./quiet.ts";

export const API_GLOBAL = "crosstrainPluginApi";

export interface PluginCode {
  name: string;
  /** From `bundleForNode`. */
  code: string;
}

export async function runPlugin({ name, code }: PluginCode): Promise<Family[]> {
  Object.assign(globalThis, { [API_GLOBAL]: PLUGIN_API });
  const url = `data:text/javascript;base64,${Buffer.from(code).toString("base64")}`;
  enterPlugin();
  const module = (await import(/* @vite-ignore */ url)
    .catch((error: unknown) => {
      const cause = messageOf(error).replaceAll(url, name);
      throw new InputError(`The plug-in ${quote(name)} threw as it loaded: ${cause}`);
    })
    .finally(leavePlugin)) as { default?: unknown };
  return pluginFamilies(module.default, name, quietly);
}
