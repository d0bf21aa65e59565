import type { StudyOptions, StudyProgress } from "@crosstrain/study";
import { progressEvents } from "../events.ts";
import { note } from "../terminal.ts";
import { duration } from "./study-forecast.ts";

const LOG_EVERY_MS = 30_000;

function describe({ done, total, running, secondsLeft, untimed }: StudyProgress): string {
  const left =
    secondsLeft > 0 ? [`${untimed > 0 ? "more than" : "about"} ${duration(secondsLeft)} left`] : [];
  const stages = running.map(
    ({ seed, label, step, steps }) => `seed ${seed}, ${label}${steps ? ` ${step}/${steps}` : ""}`,
  );
  return [`${done}/${total} stages`, ...left, ...stages].join(" | ");
}

/** In a terminal, one line that is redrawn beneath the notices. In a log, a line now and then. */
export function statusLine(): Required<Pick<StudyOptions, "onNotice" | "onProgress">> & { clear(): void } {
  const { stderr } = process;
  const send = progressEvents();
  let loggedAt = Date.now();
  const clear = (): void => void (stderr.isTTY && stderr.write("\r\u001B[K"));
  return {
    clear,
    onNotice(message) {
      clear();
      note(message);
    },
    onProgress(progress) {
      clear();
      if (send) {
        send({ label: describe(progress), done: progress.done, total: progress.total });
      } else if (stderr.isTTY) {
        stderr.write(describe(progress).slice(0, (stderr.columns || 80) - 1));
      } else if (Date.now() - loggedAt >= LOG_EVERY_MS) {
        loggedAt = Date.now();
        note(describe(progress));
      }
    },
  };
}
