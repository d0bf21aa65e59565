/** esbuild reads JavaScript plug-ins: it strips TypeScript, finds packages, and lists the code that a digest must cover. */
import { createHash } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, dirname, extname, isAbsolute, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, quote } from "@crosstrain/core";
import { sha256OfFile } from "@crosstrain/files";
import { PLUGIN_API } from "@crosstrain/rewards";
import type { BuildFailure, BuildOptions, Loader, Plugin } from "esbuild";
import { API_GLOBAL } from "./run-plugin.ts";

export interface Bundle {
  code: string;
  digest: string;
}

const OUR_NAMES = /^crosstrain(\/rewards)?$/;
const HEADER = /^\/\/ Bundled by crosstrain from (".*") (\w+) (\w+)\n/;
const IMPORTS_FS = /["'](?:node:)?fs(?:\/promises)?["']/;
const FILE_NAME = /["'`](?:\$\{[^}]*\}\/)?([^"'`\n\0$]{1,200}\.[A-Za-z]\w{0,9})(?=["'`])/g;
const WRITE = /(?:(?:write|append)File(?:Sync)?|createWriteStream)\([^,]*/g;
const LOADERS: Record<string, Loader> = { ".ts": "ts", ".mts": "ts", ".cts": "ts" };

/** Loaded on first use: most commands meet no JavaScript plug-in. */
const esbuild = (): Promise<typeof import("esbuild")> => import("esbuild");

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);

async function run(
  name: string,
  options: BuildOptions,
  advice = "",
): Promise<{ code: string; inputs: string[] }> {
  try {
    const { outputFiles, metafile } = await (
      await esbuild()
    ).build({
      ...options,
      bundle: true,
      format: "esm",
      write: false,
      metafile: true,
      logLevel: "silent",
    });
    return { code: outputFiles[0]!.text, inputs: Object.keys(metafile.inputs) };
  } catch (error) {
    const [first] = (error as BuildFailure).errors ?? [];
    if (!first) throw error;
    const place = first.location ? `${first.location.file}:${first.location.line}: ` : "";
    const cause = first.text.replace(
      /in "crosstrain:api" (for import "\w+")/,
      'in the part of "crosstrain" that plug-ins can use, $1',
    );
    throw new InputError(`The plug-in ${quote(name)} cannot be read. ${place}${cause}.${advice}`);
  }
}

/** The plug-in gets the running crosstrain, whichever is installed beside it, so that its errors are of our classes. */
const runningLibrary: Plugin = {
  name: "crosstrain",
  setup(builder) {
    builder.onResolve({ filter: OUR_NAMES }, () => ({ namespace: "crosstrain", path: "api" }));
    builder.onLoad({ namespace: "crosstrain", filter: /./ }, () => ({
      contents: `export const { ${Object.keys(PLUGIN_API).join(", ")} } = globalThis.${API_GLOBAL};`,
    }));
  },
};

/** Other packages are left for Node to load, and each of the plug-in's own files keeps its `import.meta`. */
const inPlace: Plugin = {
  name: "in-place",
  setup(builder) {
    builder.onResolve({ filter: /^[^./#]/ }, async ({ path, kind, resolveDir, pluginData }) => {
      if (pluginData || isAbsolute(path)) return undefined;
      const found = await builder.resolve(path, { kind, resolveDir, pluginData: "again" });
      // A linked package is the user's own code, which the digest must cover.
      const isOwn = !found.path.includes("node_modules");
      if (found.errors.length > 0 || found.external || isOwn || extname(found.path) in LOADERS) return found;
      return { path: kind === "require-call" ? found.path : pathToFileURL(found.path).href, external: true };
    });
    builder.onLoad({ namespace: "file", filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const text = await readFile(path, "utf8");
      if (!text.includes("import.meta")) return undefined;
      const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
      const define = Object.fromEntries(
        Object.entries(meta).map(([key, value]) => [`import.meta.${key}`, JSON.stringify(value)]),
      );
      return {
        contents: (
          await (await esbuild()).transform(text, { define, loader: LOADERS[extname(path)] ?? "js" })
        ).code,
      };
    });
  },
};

/** A package's entry file, as an import from that folder would find it. */
export async function resolvePackage(name: string, folder: string): Promise<string | undefined> {
  let path: string | undefined;
  const finder: Plugin = {
    name: "finder",
    setup: (builder) =>
      builder.onStart(async () => {
        const found = await builder.resolve(name, { kind: "import-statement", resolveDir: folder });
        if (found.errors.length === 0 && !found.external) path = found.path;
      }),
  };
  await (
    await esbuild()
  ).build({ stdin: { contents: "" }, platform: "node", bundle: true, write: false, plugins: [finder] });
  return path;
}

/** What a plug-in is called in messages and records: its package's name, or its file's. */
export function pluginName(path: string): string {
  return /.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(path)?.[1] ?? basename(path);
}

/** What an unedited bundle was made from. */
async function originOf(path: string): Promise<{ name: string; digest: string } | undefined> {
  const text = await readFile(path, "utf8");
  const [header, name, digest, bodyDigest] = HEADER.exec(text) ?? [];
  if (!header || digestOf(text.slice(header.length)) !== bodyDigest) return undefined;
  return { name: JSON.parse(name!) as string, digest: digest! };
}

export async function isBundle(path: string): Promise<boolean> {
  return (await originOf(path)) !== undefined;
}

/** The files beside the code, or in the working folder, whose names it spells out and which it can read. */
function namedFiles(files: string[], texts: string[]): string[] {
  if (!texts.some((text) => IMPORTS_FS.test(text))) return [];
  const named = texts.flatMap((text, index) =>
    [...text.matchAll(FILE_NAME)].flatMap(([, name]) => [
      resolve(dirname(files[index]!), name!),
      resolve(name!),
    ]),
  );
  const isWritten = (file: string): boolean =>
    texts.some((text) => [...text.matchAll(WRITE)].some(([call]) => call.includes(basename(file))));
  const code = files.map((file) => resolve(file));
  return [...new Set(named)].filter(
    (file) => !code.includes(file) && existsSync(file) && statSync(file).isFile() && !isWritten(file),
  );
}

/** A bundle stands for the plug-in that it was made from, so that results from either agree. */
async function identify(path: string, inputs: string[]): Promise<{ name: string; digest: string }> {
  const origin = await originOf(path);
  if (origin) return origin;
  const files = inputs.filter((input) => !input.startsWith("crosstrain:"));
  const texts = await Promise.all(files.map((file) => readFile(file, "utf8")));
  const data = await Promise.all(namedFiles(files, texts).map((file) => sha256OfFile(file)));
  return {
    name: pluginName(path),
    digest: digestOf([...texts, ...data].join("\0").replaceAll("\r\n", "\n")),
  };
}

export async function bundleForNode(path: string): Promise<Bundle & { name: string }> {
  const { code, inputs } = await run(pluginName(path), {
    entryPoints: [path],
    absWorkingDir: process.cwd(),
    platform: "node",
    target: `node${process.versions.node}`,
    plugins: [runningLibrary, inPlace],
    banner: {
      js: `const require = process.getBuiltinModule("module").createRequire(${JSON.stringify(path)});`,
    },
  });
  return { code, ...(await identify(path, inputs)) };
}

/** One file of plain ECMAScript that imports nothing but "crosstrain". Python and Node both load it. */
export async function bundlePlugin(path: string): Promise<string> {
  const { name, digest } = await bundleForNode(path);
  const { code } = await run(
    name,
    {
      entryPoints: [path],
      absWorkingDir: dirname(path),
      platform: "browser",
      target: "es2022",
      external: ["crosstrain"],
      legalComments: "inline",
    },
    " Rewards in Python run in an engine that has none of Node's modules, so a plug-in for them must do without. " +
      "To use a data file, import it as JSON.",
  );
  return `// Bundled by crosstrain from ${JSON.stringify(name)} ${digest} ${digestOf(code)}\n${code}`;
}
