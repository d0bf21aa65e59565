import { once } from "node:events";
import type { OnProgress } from "@crosstrain/core";
import { Presets, SingleBar } from "cli-progress";
import Table from "cli-table3";
import { progressEvents } from "./events.ts";

/** Users' and models' text must not steer the terminal. */
function printable(text: string): string {
  return text.replace(
    /[^\P{Cc}\n\t]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** A line of data, on standard output. Waits for a slow reader, so that streams stay small in memory. */
export async function print(text: string): Promise<void> {
  if (!process.stdout.write(`${printable(text)}\n`)) await once(process.stdout, "drain");
}

export function printJson(value: unknown): Promise<void> {
  return print(JSON.stringify(value));
}

/** A line of progress or a warning, on standard error. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

const BORDERS = ["top", "bottom", "left", "right", "mid", "top-mid", "top-left", "top-right"]
  .concat(["bottom-mid", "bottom-left", "bottom-right", "left-mid", "mid-mid", "right-mid", "middle"])
  .map((border) => [border, ""]);

/** Columns of numbers are grouped by thousands and set to the right. */
export function printTable(head: string[], rows: (string | number)[][]): Promise<void> {
  const table = new Table({
    head,
    chars: Object.fromEntries(BORDERS),
    style: { head: [], border: [], "padding-left": 0, "padding-right": 2 },
    colAligns: head.map((_, column) =>
      rows.some((row) => typeof row[column] === "number") ? "right" : "left",
    ),
  });
  for (const row of rows) table.push(row.map((cell) => printable(cell.toLocaleString("en-US"))));
  return print(table.toString().replace(/ +$/gm, ""));
}

/** Draws a progress bar while a job runs, if standard error is a terminal. */
export async function withProgress<T>(job: (onProgress: OnProgress) => Promise<T>): Promise<T> {
  const send = progressEvents();
  if (send) return job((progress) => send({ ...progress, label: printable(progress.label) }));
  const bar = new SingleBar(
    {
      format: "{bar} {percentage}% | {eta_formatted} left | {label}",
      clearOnComplete: true,
      linewrap: true,
      barsize: 30,
    },
    Presets.shades_classic,
  );
  bar.start(1, 0, { label: "" });
  try {
    return await job(({ label, done, total }) => {
      bar.setTotal(total);
      bar.update(done, { label: printable(label) });
    });
  } finally {
    bar.stop();
  }
}
