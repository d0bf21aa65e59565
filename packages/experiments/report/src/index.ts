export {
  buildReport,
  checkPageName,
  renderStudyReport,
  type Report,
  type ReportOptions,
  type ReportOutput,
  type ReportSource,
  writeReport,
} from "./build-report.ts";
