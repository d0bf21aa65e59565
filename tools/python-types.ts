/** Writes the Python package's classes from the schemas of what the command prints. `--check` only compares. */
import { readFileSync, writeFileSync } from "node:fs";
import { manifestSchema } from "@crosstrain/dataset";
import { studyResultsSchema } from "@crosstrain/results";
import { LOCATION_KEYS, sourceKeysSchema } from "@crosstrain/sources";
import { generatedTaskSchema } from "../packages/experiments/study/src/plan/study-schema.ts";
import { z } from "zod";

const FILE = "packages/python/src/crosstrain/schema.py";
const SCALARS: Record<string, string> = { string: "str", integer: "int", number: "float", boolean: "bool" };

/** A class is called after the first key that holds it, unless that would mislead. */
const NAMES: Record<string, string> = {
  metric: "Outcome",
  lead: "Estimate",
  bySeed: "SeedValue",
  sides: "BySide",
  evaluations: "StudyEvaluation",
};

interface Schema {
  type?: string;
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
}

/** By their fields, so that a shape which recurs is one class. */
const classes = new Map<string, string>();

const capitalized = (key: string): string => key[0]!.toUpperCase() + key.slice(1);
const singular = (key: string): string => key.replace(/(?<=ch)es$|(?<!s)s$/, "");
const snakeCase = (key: string): string => key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
const literal = (value: unknown): string =>
  typeof value === "boolean" ? capitalized(String(value)) : JSON.stringify(value);

/** Objects that are told apart by a key become one, with the keys of all. */
function merged(options: Schema[]): Schema {
  const keys = [...new Set(options.flatMap(({ properties }) => Object.keys(properties!)))];
  const under = (key: string): Schema[] => options.flatMap(({ properties }) => properties![key] ?? []);
  return {
    properties: Object.fromEntries(keys.map((key) => [key, { anyOf: under(key) }])),
    required: keys.filter((key) => options.every(({ required }) => required?.includes(key))),
  };
}

function classOf({ properties, required = [] }: Schema, key: string, owner: string): string {
  const plain = NAMES[key] ?? capitalized(singular(key));
  const fields = Object.entries(properties!).map(([field, schema]) => {
    const type = typeOf(schema, field, plain);
    return `    ${snakeCase(field)}: ${required.includes(field) ? type : `${type} | None = None`}\n`;
  });
  const body = fields.join("");
  if (!classes.has(body)) {
    const taken = new Set(classes.values());
    const name = owner ? [plain, owner + plain].find((each) => !taken.has(each)) : key;
    if (!name) throw new Error(`Two classes would be called ${owner}${plain}. Add ${key} to NAMES.`);
    classes.set(body, name);
  }
  return classes.get(body)!;
}

function typeOf(schema: Schema, key: string, owner: string): string {
  const options = schema.anyOf ?? schema.oneOf;
  if (options?.every((each) => "const" in each))
    return typeOf({ enum: options.map((each) => each.const) }, key, owner);
  if (options?.every(({ properties }) => properties)) return classOf(merged(options), key, owner);
  if (options) return [...new Set(options.map((each) => typeOf(each, key, owner)))].join(" | ");
  const values = "const" in schema ? [schema.const] : schema.enum;
  if (values) return `Literal[${values.map(literal).join(", ")}]`;
  if (schema.properties) return classOf(schema, key, owner);
  if (schema.items) return `list[${typeOf(schema.items, key, owner)}]`;
  if (schema.type === "object") return `dict[str, ${typeOf(schema.additionalProperties ?? {}, key, owner)}]`;
  return SCALARS[schema.type ?? ""] ?? "Any";
}

for (const [name, schema] of Object.entries({ StudyResults: studyResultsSchema, Manifest: manifestSchema }))
  typeOf(z.toJSONSchema(schema, { unrepresentable: "any" }) as Schema, name, "");

const tuple = (keys: readonly string[]): string => `(\n${keys.map((key) => `    "${key}",\n`).join("")})`;
const text = [
  `"""The types of results.json and manifest.json. \`npx tsx tools/python-types.ts\` writes this file."""

# ruff: noqa: E501
# fmt: off
from dataclasses import dataclass
from typing import Any, Literal

LOCATION_KEYS = ${tuple(LOCATION_KEYS)}
SOURCE_KEYS = ${tuple(Object.keys({ ...sourceKeysSchema.shape, ...generatedTaskSchema.shape }))}
`,
  ...Array.from(classes, ([body, name]) => `@dataclass(frozen=True, kw_only=True)\nclass ${name}:\n${body}`),
].join("\n\n");

if (!process.argv.includes("--check")) {
  writeFileSync(FILE, text);
} else if (readFileSync(FILE, "utf8") !== text) {
  console.error(`${FILE} is out of date. Run: npx tsx tools/python-types.ts`);
  process.exitCode = 1;
}
