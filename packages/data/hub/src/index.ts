export type { Publication } from "./commit-release.ts";
export { previewPublication, type PublicationPreview } from "./preview.ts";
export {
  publishDataset,
  type PublishOptions,
  publishResults,
  type PublishResultsOptions,
} from "./publish.ts";
