/**
 * Fails when a package or its tests use another that Nx does not know of, since `nx affected` would then skip it.
 * A use that runs against the layers, such as a test that starts the command, is named as an input and not as a
 * dependency, which keeps the graph free of circles.
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { PACKAGES } from "./packages.ts";

interface Manifest {
  dependencies?: object;
  devDependencies?: object;
  nx?: { implicitDependencies?: string[]; namedInputs?: { default?: string[] } };
}

/** Uses that are no import of a workspace package: across languages, or through a built file. */
const SIGNS: [RegExp, string][] = [
  [/\bcrosstrain_rewards\b/, "rewards-python"],
  [/\bcrosstrain_trainer\b/, "trainer"],
  [/rewards-embedded\.js/, "rewards"],
  [/\brunCli\b|\bCLI\b|\bcli\.js\b/, "cli"],
];
const COMMENT_LINE = /^\s*(\/\/|\/?\*|#).*$/gm;

/** `testing` only says where the command is, and each package that runs it answers for that. */
const names = [...PACKAGES.keys()].filter((name) => name !== "testing");

const manifestOf = (name: string): Manifest =>
  JSON.parse(readFileSync(`${PACKAGES.get(name)}/package.json`, "utf8")) as Manifest;

function dependenciesOf(name: string): string[] {
  const { dependencies, devDependencies, nx } = manifestOf(name);
  const listed = [
    ...Object.keys({ ...dependencies, ...devDependencies }),
    ...(nx?.implicitDependencies ?? []),
  ];
  return listed.flatMap((other) => /^@crosstrain\/(.+)/.exec(other)?.[1] ?? []);
}

/** The packages whose change makes Nx call this one affected. */
function knownTo(name: string): Set<string> {
  const reached = new Set([name]);
  for (const each of reached) for (const other of dependenciesOf(each)) reached.add(other);
  const inputs = manifestOf(name).nx?.namedInputs?.default ?? [];
  return new Set([...reached, ...inputs.flatMap((input) => /\/([\w-]+)\/src\//.exec(input)?.[1] ?? [])]);
}

function faultsOf(name: string): string[] {
  const known = knownTo(name);
  const listing = ["ls-files", "--cached", "--others", "--exclude-standard", PACKAGES.get(name)!];
  const files = String(execFileSync("git", listing)).split("\n");
  const missing = new Map<string, string>();
  for (const file of files.filter((path) => /\.(ts|py|sh)$/.test(path))) {
    const text = readFileSync(file, "utf8").replace(COMMENT_LINE, "");
    const imported = Array.from(text.matchAll(/"@crosstrain\/([\w-]+)"/g), (match) => match[1]!);
    const signed = SIGNS.filter(([sign]) => sign.test(text)).map(([, other]) => other);
    for (const other of [...imported, ...signed]) if (!known.has(other)) missing.set(other, file);
  }
  return Array.from(
    missing,
    ([other, file]) => `${file} uses ${other}, which its package.json does not lead to.`,
  );
}

const faults = names.flatMap(faultsOf);
console.log(faults.length > 0 ? faults.join("\n") : "Nx's graph has every edge.");
process.exitCode = faults.length > 0 ? 1 : 0;
