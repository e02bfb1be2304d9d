import { finding, type Finding } from "../findings";
import type { SchemaSource } from "../wire";
import { sha256 } from "./json-text";
import { FORMAT_NAMES } from "./types";
import type { Comparison, CompatibilityMode, CompiledSchema, Format, SchemaFormat, Verdict } from "./types";

const FORMATS: Record<SchemaFormat, () => Promise<{ format: Format<CompiledSchema> }>> = {
  avro: () => import("./avro/index.js"),
  protobuf: () => import("./protobuf/index.js"),
  jsonSchema: () => import("./json-schema/index.js"),
};

// Each `import` goes through the module loader again, which costs as much as compiling a small schema.
const loaded: Partial<Record<SchemaFormat, Promise<{ format: Format<CompiledSchema> }>>> = {};
const load = (name: SchemaFormat): Promise<{ format: Format<CompiledSchema> }> => (loaded[name] ??= FORMATS[name]());

/** Twice what a registry holds, so that only a long-running server ever forgets one. */
const MAX_REMEMBERED = 2048;
const remembered = new Map<string, CompiledSchema>();

function contentKey(source: SchemaSource): string {
  return source.kind === "protobuf"
    ? `${source.kind} ${sha256(source.descriptor_set)} ${source.message_type}`
    : `${source.kind} ${sha256(source.schema)}`;
}

export async function compileSchema(source: SchemaSource): Promise<CompiledSchema> {
  const { format } = await load(source.kind === "json_schema" ? "jsonSchema" : source.kind);
  const key = contentKey(source);
  const schema = remembered.get(key) ?? format.compile(source);
  remembered.set(key, schema);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value as string);
  return schema;
}

function formatChange(previous: CompiledSchema, next: CompiledSchema): Finding {
  const detail = { old: FORMAT_NAMES[previous.format], new: FORMAT_NAMES[next.format] };
  return finding(
    "schema/format-changed",
    "",
    `The format changes from ${detail.old} to ${detail.new}, and neither reads the other's records.`,
    "Declare the new format as a second Schema beside this one, and move the producers to it.",
    detail,
  );
}

const WORST_FIRST: readonly Verdict[] = ["breaking", "unknown"];
const editOf = (item: Finding): string => JSON.stringify([item.code, item.path, item.old, item.new]);

export async function compareSchemas(
  previous: CompiledSchema,
  next: CompiledSchema,
  mode: CompatibilityMode,
): Promise<Comparison> {
  // A Protobuf fingerprint leaves out what an Any can hold.
  const same = previous.fingerprint === next.fingerprint && next.format !== "protobuf";
  if (mode === "none" || same || previous === next) return { verdict: "compatible", findings: [] };
  if (previous.format !== next.format) return { verdict: "breaking", findings: [formatChange(previous, next)] };
  const { format } = await load(next.format);
  if (mode !== "full") return format.compare(previous, next, mode);
  const backward = format.compare(previous, next, "backward");
  const forward = format.compare(previous, next, "forward");
  const reported = new Set(backward.findings.map(editOf));
  return {
    verdict: WORST_FIRST.find((verdict) => verdict === backward.verdict || verdict === forward.verdict) ?? "compatible",
    findings: [...backward.findings, ...forward.findings.filter((item) => !reported.has(editOf(item)))],
  };
}
