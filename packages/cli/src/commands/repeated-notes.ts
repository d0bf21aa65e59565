import { whole } from "@crosstrain/core";
import { note } from "../terminal.ts";

const MAX_DISTINCT = 100;
const MAX_PLACES = 10;

/** Says each thing once, at the first place that it holds for, and its other places at the end. */
export class RepeatedNotes {
  private readonly repeats = new Map<string, { first: string; places: string[]; count: number }>();
  private unsaid = 0;

  /** Notes with one `kind` are the same thing, and `text` is shown for the first. */
  add(kind: string, place: string | number, text: string): void {
    const known = this.repeats.get(kind);
    if (known) {
      if (++known.count <= MAX_PLACES) known.places.push(String(place));
    } else if (this.repeats.size < MAX_DISTINCT) {
      this.repeats.set(kind, { first: String(place), places: [], count: 0 });
      note(text);
    } else this.unsaid++;
  }

  finish(): void {
    for (const { first, places, count } of this.repeats.values()) {
      const rest = count > places.length ? ` and ${whole(count - places.length)} more` : "";
      if (count > 0) note(`What is said of ${first} also holds for ${places.join(", ")}${rest}.`);
    }
    if (this.unsaid > 0) note(`${whole(this.unsaid)} more line(s) have faults that are not shown.`);
  }
}
