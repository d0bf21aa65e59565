/** What a plug-in can import from "crosstrain": the part of the library that also runs inside Python. */
export {
  accept,
  blankLatex,
  DEFAULT_TERMINATION_BONUS,
  extractAnswer,
  FailureError,
  groundTruthReader,
  hashHex,
  idOf,
  InputError,
  LEVELS,
  MAX_ANSWER_LENGTH,
  messageOf,
  peelMarkup,
  plainCharacters,
  problemId,
  quote,
  Random,
  randomStream,
  reject,
  splitOf,
  SPLITS,
} from "@crosstrain/core";
export { teach, traceScorer } from "@crosstrain/dfs";
export { score } from "./score.ts";
export { CORPUS_SOURCES, findCorpusSource, findTask, TASKS } from "./tasks.ts";
