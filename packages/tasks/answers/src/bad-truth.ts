import { InputError, quote, type Scorer } from "@crosstrain/core";

export function badTruth({ id }: Pick<Scorer, "id">, groundTruth: string, cause: string): InputError {
  return new InputError(`Bad ground truth for ${id}, ${quote(groundTruth)}: ${cause}.`);
}
