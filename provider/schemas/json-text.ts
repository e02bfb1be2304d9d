import { createHash } from "node:crypto";
import { isLosslessNumber, parse, splitNumber, stringify, type LosslessNumber } from "lossless-json";
import { failure, type LaserDataError } from "../findings";

/** JSON as a schema spells it. The parser gives every number as a LosslessNumber; the writers take plain ones too. */
export type SchemaJson = null | boolean | string | LosslessNumber | number | bigint | SchemaArray | SchemaObject;
export type SchemaArray = readonly SchemaJson[];
export type SchemaObject = { readonly [key: string]: SchemaJson };

export const MAX_SCHEMA_BYTES = 1024 * 1024;
export const MAX_SCHEMA_DEPTH = 64;

export function isSchemaArray(value: SchemaJson | undefined): value is SchemaArray {
  return Array.isArray(value);
}

export function isSchemaObject(value: SchemaJson | undefined): value is SchemaObject {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isLosslessNumber(value);
}

/** Refuses a schema text or descriptor set that LaserData would refuse for its size. */
export function checkSchemaSize(bytes: number): void {
  if (bytes <= MAX_SCHEMA_BYTES) return;
  throw failure(
    "schema/too-large",
    "",
    `The schema is ${bytes} bytes, and LaserData takes ${MAX_SCHEMA_BYTES} (1 MiB) at most.`,
    "Split it into several schemas, or shorten its documentation.",
  );
}

function placeIn(text: string, position: number): string {
  const lines = text.slice(0, position).split(/\r\n?|\n/);
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

// The parser recurses, so depth is counted before it runs.
function checkDepth(text: string): void {
  let depth = 0;
  let quoted = false;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === '"') quoted = !quoted;
    else if (quoted) at += char === "\\" ? 1 : 0;
    else if (char === "}" || char === "]") depth--;
    else if ((char === "{" || char === "[") && ++depth > MAX_SCHEMA_DEPTH) {
      throw failure(
        "schema/too-large",
        "",
        `The schema nests deeper than LaserData's limit of ${MAX_SCHEMA_DEPTH} levels at ${placeIn(text, at)}.`,
        "Give the inner types names, and refer to them by name.",
      );
    }
  }
}

function syntaxFailure(text: string, error: SyntaxError): LaserDataError {
  const [, cause = error.message, position] = /^(.*) at position (\d+)$/s.exec(error.message) ?? [];
  const place = position === undefined ? "" : ` at ${placeIn(text, Number(position))}`;
  const remedy = cause.startsWith("Duplicate key")
    ? "Keep one of the two."
    : "Correct the syntax. JSON has no comments, trailing commas or single quotes.";
  return failure("schema/invalid", "", `The schema is not valid JSON${place}: ${cause}.`, remedy);
}

/** Reads a schema's JSON text. A key given twice with different values is refused, since tools disagree on which wins. */
export function parseSchemaText(saved: string): SchemaJson {
  const text = saved.replace(/^\uFEFF/, "");
  checkSchemaSize(Buffer.byteLength(text));
  if (text.trim() === "") throw failure("schema/invalid", "", "The schema is empty.", "Write the schema into it.");
  checkDepth(text);
  try {
    return parse(text) as SchemaJson;
  } catch (error) {
    throw error instanceof SyntaxError ? syntaxFailure(text, error) : error;
  }
}

/** One spelling for each value, which is valid JSON: 100, 100.0 and 1e2 all give `1e2`. */
function canonicalNumber(text: string): string {
  const { sign, digits, exponent } = splitNumber(text);
  const scale = exponent - digits.length + 1;
  return `${sign}${digits}${scale === 0 ? "" : `e${scale}`}`;
}

/** Equal exactly for equal JSON values: keys sorted, numbers by value. Fingerprints in users' state depend on it. */
export function canonicalJson(value: SchemaJson): string {
  if (value === null || typeof value === "string" || typeof value === "boolean") return JSON.stringify(value);
  if (isSchemaArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isSchemaObject(value)) return canonicalNumber(value.toString());
  const members = Object.keys(value)
    .sort()
    .flatMap((key) => (value[key] === undefined ? [] : `${JSON.stringify(key)}:${canonicalJson(value[key])}`));
  return `{${members.join(",")}}`;
}

/** Without layout, and with keys and numbers as they were written. */
export function compactJson(value: SchemaJson): string {
  return stringify(value) ?? "null";
}

export function sha256(text: string | Uint8Array): string {
  return createHash("sha256").update(text).digest("hex");
}
