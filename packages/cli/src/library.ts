/** What `import … from "crosstrain"` gives: the names that the manual shows, and the types of their arguments and results. */
export {
  type Advice,
  adviseFromData,
  adviseFromEvidence,
  type DataAdviseOptions,
  type EvidenceAdviseOptions,
  type ProbeAdvice,
} from "@crosstrain/advisor";
export type { Catalog, CatalogOptions } from "@crosstrain/catalog";
export {
  type CorpusRow,
  type CorpusSource,
  type Family,
  ladderOf,
  type Level,
  type ProblemRow,
  type Range,
  type RolloutRow,
  type ScoreOptions,
  type Scorer,
  type Settings,
  type Solution,
  type Split,
  type Task,
  type Verdict,
} from "@crosstrain/core";
export {
  buildDataset,
  type BuildOptions,
  importDataset,
  type ImportDatasetOptions,
  type Manifest,
  readManifest,
  readRows,
  type Recipe,
  type SampleOptions,
  sampleRows,
  type Verification,
  verifyDataset,
  type VerifyOptions,
} from "@crosstrain/dataset";
export type {
  SearchFamily,
  SearchFamilyParts,
  SearchFamilyRules,
  SearchRules,
  SearchSpace,
  StateProblem,
  TraceScorer,
} from "@crosstrain/dfs";
export {
  previewPublication,
  type Publication,
  publishDataset,
  type PublishOptions,
  publishResults,
  type PublishResultsOptions,
} from "@crosstrain/hub";
export {
  type ImportNote,
  importRows,
  type ImportRowsOptions,
  readProblems,
  type ReadProblemsOptions,
} from "@crosstrain/importers";
export { type Mix, type MixProblem, type MixRun, MixSearch, readRuns } from "@crosstrain/mixing";
export { type CompareOptions, compareRuns } from "@crosstrain/logs";
export { loadCatalog, type LoadCatalogOptions } from "@crosstrain/plugins";
export { adviseByProbe, type ProbeOptions } from "@crosstrain/probe";
export {
  buildReport,
  renderStudyReport,
  type Report,
  type ReportOptions,
  writeReport,
} from "@crosstrain/report";
export { readResults, type StudyResults, studyResultsSchema } from "@crosstrain/results";
export {
  explainRollout,
  groupAdvantages,
  passAt1,
  passAtK,
  ProblemTallies,
  REASON_MEANINGS,
  type RewardOptions,
  RolloutSummarizer,
  scoreBatch,
  type ScoreSummary,
  searchTree,
  type SearchTree,
  signalShare,
  wilsonInterval,
} from "@crosstrain/rewards";
export {
  type FinishedStudy,
  forecastMix,
  forecastStudy,
  type MixForecast,
  type MixOptions,
  runStudy,
  searchMix,
  type StudyForecast,
  type StudyOptions,
  type StudyProgress,
} from "@crosstrain/study";
export { regimeMap, runTheory, type TheoryOptions, type TheoryResult } from "@crosstrain/theory";

// What a plug-in can import.
export {
  accept,
  bigAbs,
  bigGcd,
  blankLatex,
  counted,
  DECIMAL_PATTERN,
  DEFAULT_TERMINATION_BONUS,
  extractAnswer,
  FailureError,
  groundTruthReader,
  hash64,
  hashHex,
  idOf,
  judgeAnswer,
  InputError,
  LEVELS,
  MAX_ANSWER_LENGTH,
  MAX_NUMERAL_DIGITS,
  messageOf,
  NUMBER_WORDS_PATTERN,
  parseNumeral,
  peelMarkup,
  percent,
  plainCharacters,
  problemId,
  problemRow,
  quote,
  Random,
  randomStream,
  Rational,
  readNumeral,
  reject,
  scramble,
  splitOf,
  SPLITS,
  whole,
} from "@crosstrain/core";
export { defineSearchFamily, SYMBOLS, teach, traceScorer } from "@crosstrain/dfs";
export { score } from "@crosstrain/rewards";
export { CORPUS_SOURCES, findCorpusSource, findTask, TASKS } from "@crosstrain/rewards";
