/** Enough to make a catalog again, in a worker, in Python or in a cluster job. It is plain JSON. */
export interface CatalogDescription {
  /** Absolute paths of modules. */
  plugins: readonly string[];
  /** What Python tasks import, as pip writes it. */
  requirements: readonly string[];
}

/** What a dataset or a result says of a plug-in that it needs. Nothing is ever loaded from it. */
export interface PluginRecord {
  /** The file's name without its folder, or the package's name. */
  name: string;
  /** Covers the plug-in's own code. */
  digest: string;
  /** The ids of the tasks and corpus sources that it gives. */
  provides: string[];
}
