/** What a job's log says of it. `job.sh` marks each start and each ending, and Slurm adds a line when it cancels. */
import { existsSync, readFileSync } from "node:fs";

const QUOTED_CHARACTERS = 2000;

/** From the job's last start on. Undefined if it never started. */
function lastAttempt(log: string, id: string): string | undefined {
  const attempts = existsSync(log)
    ? readFileSync(log, "utf8").split(new RegExp(`^Job ${id} starts .*\n`, "m"))
    : [];
  return attempts.length > 1 ? attempts.at(-1) : undefined;
}

/** For a job that Slurm no longer lists, which is `MinJobAge` seconds after its end. */
export function stateInLog(
  log: string,
  id: string,
): "UNSTARTED" | "COMPLETED" | "FAILED" | "CANCELLED" | "LOST" {
  const attempt = lastAttempt(log, id);
  if (attempt === undefined) return "UNSTARTED";
  // A time limit, a pre-emption and a lost node are each named after "DUE TO".
  const cancelling = new RegExp(`\\*\\*\\* JOB ${id} ON .* CANCELLED AT .*`).exec(attempt)?.[0];
  if (cancelling) return /DUE TO (?!SIGNAL)/i.test(cancelling) ? "LOST" : "CANCELLED";
  const status = new RegExp(`^Job ${id} ends with status (\\d+)`, "m").exec(attempt)?.[1];
  if (status === undefined) return "LOST";
  return status === "0" ? "COMPLETED" : "FAILED";
}

/** The stage's own message. */
export function lastWords(log: string, id: string): string {
  const attempt = lastAttempt(log, id);
  if (attempt === undefined) return `It wrote no ${log}. Every node must see that folder at that path.`;
  const message = attempt
    .split(/^crosstrain: /m)
    .at(-1)!
    .replace(/^Job \d+ ends .*/m, "");
  return `${message.trim().slice(-QUOTED_CHARACTERS)}\nIts log is ${log}.`;
}
