import type { Random } from "./random.ts";
import type { Configurable, Settings } from "./settings.ts";

/** A pretraining text, its tokens separated by single spaces. */
export interface CorpusDocument {
  text: string;
  /** Each problem that the text gives away or poses. The first is the row's `id`. All must share its split. */
  ids: readonly string[];
  shortened?: boolean;
}

/** One component of a pretraining corpus, such as `countdown/trace` or `sat/snippet`. */
export interface CorpusSource<S extends Settings = Settings> extends Configurable<S> {
  /** The rows' `source`. */
  readonly id: string;
  /** One bounded try, like `Task.generate`. It may give up on a problem whose id is not wanted, and save writing it. */
  draw(random: Random, settings: S, isWanted?: (id: string) => boolean): CorpusDocument | undefined;
  /** Replays a text strictly and returns its `ids`. Throws `InputError` with the first fault. */
  check(text: string): readonly string[];
  /** As `Task.steps`. */
  steps?(text: string): string[];
}
