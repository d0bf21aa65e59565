/** All that the command needs but Node and Python's packages. An offline archive and the Python wheel both carry it. */
import { cp } from "node:fs/promises";
import { basename, join } from "node:path";
import { productPath } from "@crosstrain/files";
import { packJavaScript } from "./pack-javascript.ts";

/** In the product's own layout, so that the bundle and the Python sources find each other as they do here. */
const PRODUCT_FILES = [
  "package.json",
  "LICENSE",
  "dist/licences",
  "datasets/recipes",
  "datasets/results/transfer-matrix.json",
  "datasets/studies",
  "packages/experiments/cluster/pack",
  "packages/experiments/cluster/slurm",
  "packages/experiments/cluster/verl",
  "packages/environments/locks",
  "packages/rewards-python/src",
  "packages/trainer/src",
];

export async function copyProduct(root: string): Promise<void> {
  const filter = (path: string): boolean => basename(path) !== "__pycache__";
  for (const name of PRODUCT_FILES)
    await cp(productPath(name), join(root, name), { recursive: true, filter });
  await packJavaScript(root);
}
