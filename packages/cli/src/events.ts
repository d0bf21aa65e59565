/** The Python package draws progress itself, in a terminal or a notebook. It asks for it as lines on standard error. */
import type { OnProgress } from "@crosstrain/core";

const VARIABLE = "CROSSTRAIN_EVENTS";
/** No message can begin so, since `note` escapes control characters. */
const MARK = "\u001E";
const EVERY_MS = 100;

let isWanted = false;

/** Undefined unless the caller asked. Programs that this one starts are not asked. */
export function progressEvents(): OnProgress | undefined {
  isWanted ||= VARIABLE in process.env;
  delete process.env[VARIABLE];
  if (!isWanted) return undefined;
  let sentAt = 0;
  return (progress) => {
    if (progress.done < progress.total && Date.now() - sentAt < EVERY_MS) return;
    sentAt = Date.now();
    process.stderr.write(`${MARK}${JSON.stringify(progress)}\n`, (error) => {
      // The caller was killed. Going on unseen would keep the folder's lock from its next run.
      if (error) process.kill(process.pid, "SIGTERM");
    });
  };
}
