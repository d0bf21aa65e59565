export {
  buildReport,
  renderStudyReport,
  type Report,
  type ReportOutput,
  type ReportSource,
  writeReport,
} from "./build-report.ts";
