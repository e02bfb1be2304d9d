import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { finding, nearest, type Finding } from "../findings";
import { UNKNOWN, type Props } from "./types";

export type Path = readonly (string | number)[];

/** Inputs parsed key by key, so that one bad or unknown value hides no problem in the others. */
export interface Draft<I> {
  readonly raw: Props;
  readonly values: Partial<I>;
  readonly unknown: readonly string[];
  /** Keys with no value to work with: the unknown ones and the invalid ones. */
  readonly unusable: ReadonlySet<string>;
  readonly findings: readonly Finding[];
}

export function isProps(value: unknown): value is Props {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function holdsUnknown(value: unknown): boolean {
  return value === UNKNOWN || (typeof value === "object" && value !== null && Object.values(value).some(holdsUnknown));
}

export function valueAt(value: unknown, path: Path): unknown {
  return path.reduce(
    (inner, key) => (typeof inner === "object" && inner !== null ? (inner as Props)[key] : undefined),
    value,
  );
}

export function pathText(path: Path): string {
  return z.core.toDotPath(path);
}

/** The input that a finding's path starts in. */
export function inputOf(path: string): string {
  return /^\w*/.exec(path)?.[0] ?? "";
}

export function complete<I>(draft: Draft<I>): I | undefined {
  return draft.unusable.size === 0 ? (draft.values as I) : undefined;
}

function unknownKey(path: Path, key: string, known: readonly string[]): Finding {
  const meant = nearest(key, known);
  const remedy = meant ? `Did you mean "${meant}"?` : `Remove it. The inputs here are: ${known.join(", ") || "none"}.`;
  return finding("input/unknown-key", pathText([...path, key]), `There is no input "${key}".`, remedy);
}

/** Drops nulls, which other languages send for "not set", and reports and drops keys that the type does not have. */
function tidy(type: z.core.$ZodType, value: unknown, path: Path, findings: Finding[]): unknown {
  if (typeof value !== "object") return value;
  if (type instanceof z.ZodOptional || type instanceof z.ZodDefault)
    return tidy(type.unwrap(), value ?? undefined, path, findings);
  if (type instanceof z.ZodArray && Array.isArray(value)) {
    return value.map((item, index) => tidy(type.element, item, [...path, index], findings));
  }
  if (!(type instanceof z.ZodObject && isProps(value))) return value;
  const shape: z.core.$ZodShape = type.shape;
  const kept: Record<string, unknown> = {};
  for (const [key, inner] of Object.entries(value)) {
    const innerType = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (innerType) kept[key] = tidy(innerType, inner, [...path, key], findings);
    else findings.push(unknownKey(path, key, Object.keys(shape)));
  }
  return kept;
}

function excerpt(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  const text = JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "text",
  int: "a whole number",
  number: "a number",
  boolean: "true or false",
  array: "a list",
};

/** An issue does not keep its type, so an object's keys travel in the message. */
const namingKeys: z.core.$ZodErrorMap = ({ code, inst }) =>
  code === "invalid_type" && inst instanceof z.ZodObject
    ? `an object: { ${Object.keys(inst.shape).join(", ")} }`
    : undefined;

function issueFinding(issue: z.core.$ZodIssue, path: Path, value: unknown): Finding {
  const at = pathText(path);
  if (value === undefined || value === null)
    return finding("input/missing", at, `${at} is required.`, "Give it a value.");
  const invalid = (remedy: string): Finding =>
    finding("input/invalid", at, `${at} cannot be ${excerpt(value)}.`, remedy);
  switch (issue.code) {
    case "invalid_value": {
      const choices = issue.values.map(String);
      const meant = typeof value === "string" ? nearest(value, choices) : undefined;
      return invalid(`${meant ? `Did you mean "${meant}"? ` : ""}Use one of: ${choices.join(", ")}.`);
    }
    case "invalid_type":
      // YAML takes `2024` or `true` for a number or a boolean, and converting back could change `007` or `1.10`.
      if (issue.expected === "string" && typeof value !== "object") return invalid("Give text: put it in quotes.");
      return invalid(
        `Give ${TYPE_NAMES[issue.expected] ?? (issue.expected === "object" ? issue.message : "an object")}.`,
      );
    case "too_big":
      return invalid(`Give at most ${issue.maximum}.`);
    case "too_small":
      return invalid(`Give at least ${issue.minimum}.`);
    default:
      return invalid(`${issue.message}.`);
  }
}

const whenAbsent = new WeakMap<z.core.$ZodType, z.ZodSafeParseResult<unknown>>();

function parseValue(type: z.core.$ZodType, value: unknown): z.ZodSafeParseResult<unknown> {
  // Most inputs are left out, which gives the same result every time.
  const tried = (value === undefined ? whenAbsent.get(type) : undefined) ?? z.safeParse(type, value);
  if (value === undefined) whenAbsent.set(type, tried);
  // Options make a parse several times slower, and only a failure needs them.
  return tried.success ? tried : z.safeParse(type, value, { error: namingKeys });
}

function parse<I>(type: z.ZodObject & z.ZodType<I>, raw: Props): Draft<I> {
  const findings: Finding[] = [];
  const tidied = tidy(type, raw, [], findings) as Props;
  const values: Record<string, unknown> = {};
  const unknown: string[] = [];
  const unusable = new Set<string>();
  for (const [key, keyType] of Object.entries<z.core.$ZodType>(type.shape)) {
    const parsed = parseValue(keyType, tidied[key]);
    for (const issue of parsed.error?.issues ?? []) {
      const path = [key, ...(issue.path as Path)];
      const value = valueAt(tidied, path);
      if (value !== UNKNOWN) findings.push(issueFinding(issue, path, value));
    }
    if (holdsUnknown(tidied[key])) unknown.push(key);
    if (parsed.success && !unknown.includes(key)) values[key] = parsed.data;
    else unusable.add(key);
  }
  return { raw, values: values as Partial<I>, unknown, unusable, findings };
}

const drafts = new WeakMap<Props, { readonly type: z.ZodObject; readonly draft: Draft<unknown> }>();

/**
 * One call from the engine takes the same inputs through several steps, and they are parsed for the first alone. `likely`
 * is a draft that they mostly equal, and which then stands for them.
 */
export function parseInputs<I>(type: z.ZodObject & z.ZodType<I>, raw: Props, likely?: Draft<I>): Draft<I> {
  const known = drafts.get(raw);
  if (known?.type === type) return known.draft;
  const draft = likely && isDeepStrictEqual(likely.raw, raw) ? likely : parse(type, raw);
  drafts.set(raw, { type, draft });
  return draft;
}
