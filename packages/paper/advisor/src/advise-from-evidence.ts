import type { TextOptions } from "@crosstrain/files";
import type { Advice } from "./advice.ts";
import { checkEvidenceLine, type EvidenceLine, readEvidenceRows } from "./evidence.ts";
import { readCheckedLines } from "./read-checked-lines.ts";
import { Tally } from "./tally.ts";
import { type AdviseOptions, checkAdviseOptions, weighEvidence } from "./weigh-evidence.ts";

export interface EvidenceAdviseOptions extends AdviseOptions, TextOptions {
  /** Files of rows in any format, which are streamed. `-` is standard input. */
  files?: readonly string[];
  /** Evidence that is already in memory, or made on the fly. */
  lines?: Iterable<EvidenceLine> | AsyncIterable<EvidenceLine>;
}

/** Ranks the candidates for a target, from step labels and graded tries of any tasks. */
export async function adviseFromEvidence(options: EvidenceAdviseOptions): Promise<Advice> {
  const { target, files = [], lines = [] } = options;
  checkAdviseOptions(options);
  const tally = new Tally(target);
  const checked = readCheckedLines(
    files,
    (file) => readEvidenceRows(file, options),
    ({ value }, place) => checkEvidenceLine(value, place),
  );
  for await (const line of checked) tally.add(line);
  let index = 0;
  for await (const line of lines) tally.add(checkEvidenceLine(line, `lines[${index++}]`));
  return weighEvidence(tally, options);
}
