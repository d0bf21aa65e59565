import { type Horizon, SPLITS } from "@crosstrain/core";
import { checkSchema } from "@crosstrain/files";
import { fileSourceSchema, openSource, rowsOf } from "@crosstrain/sources";
import { z } from "zod";
import { fileRow } from "./file-rows.ts";
import { atKey, originOf, type PlanContext } from "./plan-context.ts";
import type { ConfigPlan } from "./plan.ts";

/** A config whose rows are read from files as they are. One file is divided; named splits stay as they are given. */
export async function planSource(
  name: string,
  written: object | string,
  context: PlanContext,
): Promise<ConfigPlan & { horizon?: Horizon }> {
  const { complain, inputs, onNotice } = context;
  const { credit, ...keys } =
    typeof written === "string" ? { file: written } : (written as Record<string, unknown>);
  const credits = checkSchema(z.object({ credit: z.string().optional() }), { credit }, complain).credit;
  const spec = checkSchema(fileSourceSchema, keys, complain);
  if (spec.reward)
    throw complain(
      ["reward"],
      "is code, which a dataset folder cannot hold. Choose a `scorer`, or name the file in a study.",
    );
  const { home, ...shared } = inputs;
  const located = { ...shared, ...spec, folder: context.givenFolder ?? spec.folder ?? shared.folder };
  const split = spec.file !== undefined || (spec.hub !== undefined && typeof spec.split !== "object");
  const source = await atKey(complain, [], () => openSource(located, { name, home, split, onNotice }));
  if (source.revision) context.revisions.set(name, source.revision);

  const splits: ConfigPlan["splits"] = {};
  for (const own of SPLITS.filter((each) => source.splits[each])) {
    async function* open() {
      for await (const row of rowsOf(source, own)) yield fileRow(row, source.scorer);
    }
    splits[own] = [{ type: "given", open, origin: `${originOf(complain)} (${own})` }];
  }
  return {
    kind: "problems",
    imported: true,
    credits: credits ? [credits] : [],
    splits,
    horizon: spec.horizon,
  };
}
