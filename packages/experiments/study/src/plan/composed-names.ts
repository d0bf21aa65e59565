/** `é` has two spellings in Unicode, and editors differ. Names take the composed one. Paths stay as they are. */
type Rewrite = (value: unknown) => unknown;

const same: Rewrite = (value) => value;

function eachMember(value: unknown, rewrite: (key: string, inner: unknown) => [string, unknown]): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => rewrite(key, inner)));
}

const composeAll: Rewrite = (value) => {
  if (typeof value === "string") return value.normalize();
  if (Array.isArray(value)) return value.map(composeAll);
  return eachMember(value, (key, inner) => [key.normalize(), composeAll(inner)]);
};

const composeKeys: Rewrite = (value) => eachMember(value, (key, inner) => [key.normalize(), inner]);

const SECTIONS = new Map([
  ...["name", "conditions", "comparisons", "figures", "paper"].map((key) => [key, composeAll] as const),
  ...["bases", "stages", "evaluations"].map((key) => [key, composeKeys] as const),
]);

export function withComposedNames(file: unknown): unknown {
  return eachMember(file, (key, inner) => [key, (SECTIONS.get(key) ?? same)(inner)]);
}
