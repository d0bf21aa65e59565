import type { RowFaultKind } from "./check-row.ts";

export interface DatasetFault {
  kind: RowFaultKind | "duplicate" | "file";
  /** Relative to the dataset's folder. */
  file: string;
  /** Within the file, counting from 0. */
  row?: number;
  message: string;
}

export function describeDatasetFault({ file, row, kind, message }: DatasetFault): string {
  return `${file}${row === undefined ? "" : `, row ${row}`}: ${kind === "file" || kind === "row" ? "" : `${kind}: `}${message}`;
}

/** Faults that differ only in their place and in the values that they quote. */
export interface FaultGroup {
  first: DatasetFault;
  count: number;
  /** The places of the next few. */
  next: Pick<DatasetFault, "file" | "row">[];
}

const MAX_PLACES = 4;
/** Bounds what a file of wholly different faults can cost. */
const MAX_GROUPS = 50;
const VALUES = /"(?:[^"\\]|\\.)*"…?|\b[\da-f]{16}\b|\d+/g;

export class FaultGroups {
  private readonly byWording = new Map<string, FaultGroup>();

  get groups(): FaultGroup[] {
    return [...this.byWording.values()];
  }

  add(fault: DatasetFault): void {
    this.merge({ first: fault, count: 1, next: [] });
  }

  merge(more: FaultGroup): void {
    const { kind, message, file, row } = more.first;
    const wording = `${kind} ${message.replace(VALUES, "_")}`;
    const group = this.byWording.get(wording);
    if (group) {
      group.count += more.count;
      group.next.push(...[{ file, row }, ...more.next].slice(0, MAX_PLACES - group.next.length));
    } else if (this.byWording.size < MAX_GROUPS) {
      this.byWording.set(wording, more);
    }
  }
}

export function describeFaultGroup({ first, count, next }: FaultGroup): string {
  if (count === 1) return describeDatasetFault(first);
  const places = next.map(({ file, row }, index) => {
    if (row === undefined) return file;
    return file === (next[index - 1] ?? first).file ? `row ${row}` : `${file} row ${row}`;
  });
  const rest = count - 1 > next.length ? ", …" : ".";
  return `${describeDatasetFault(first)}\n  ${count.toLocaleString("en-US")} faults are like this. The others: ${places.join(", ")}${rest}`;
}
