// Stored declarations in the words of a Pulumi program.
import { admitted, formatDuration, GRAPH, ROWS, stringifyJson, targetsOf } from "../../provider/wire";
import type {
  Binding,
  IndexField,
  Projection,
  SchemaDef,
  SchemaEntry,
  Source,
  Stored,
  Target,
} from "../../provider/wire";

export interface Change {
  readonly what: string;
  readonly old?: string;
  readonly new?: string;
}

/** A declaration's parts by name. An empty text is a part that is only present or absent. */
type Parts = Map<string, string | undefined>;

const SPELLINGS: Readonly<Record<string, string>> = {
  json_schema: "jsonSchema",
  mirror_log: "mirrorLog",
  keep_until_source_deleted: "keepUntilSourceDeleted",
  read_write: "readWrite",
  write_only: "writeOnly",
  effectively_once: "effectivelyOnce",
  at_most_once: "atMostOnce",
};

const camel = (name: string): string => SPELLINGS[name] ?? name;
const words = (...all: (string | false | undefined)[]): string => all.filter(Boolean).join(" ");

export const sourceText = ({ stream, topic }: Source): string => `${stream}/${topic}`;

export function kindText({ kind = ROWS }: Projection): string {
  return kind === ROWS ? "rows" : kind === GRAPH ? "graph" : `unknown kind ${kind}`;
}

export function formatText({ source }: SchemaDef): string {
  if (source.kind === "unknown") return `unknown kind ${String(source.raw.kind)}`;
  return source.kind === "protobuf" ? `protobuf ${source.message_type}` : camel(source.kind);
}

export function retentionText({ retention }: Binding): string {
  if (retention === undefined) return "default";
  if (retention.kind === "unknown") return `unknown ${stringifyJson(retention.raw)}`;
  if (retention.kind === "time_to_live") return `timeToLive ${formatDuration(Number(retention.ttl_micros))}`;
  return retention.kind === "max_rows" ? `maxRows ${retention.rows}` : camel(retention.kind);
}

export const tableText = ({ backend, table }: Target): string => `${table} on ${backend}`;

/** A name can be listed twice, with different rules. */
function add(parts: Parts, name: string, value: string): void {
  const earlier = parts.get(name);
  parts.set(name, earlier === undefined || earlier === value ? value : `${earlier} and ${value}`);
}

/** The names at the positions where two lists differ. Any other name has the same rules in both. */
function movedNames(old: readonly IndexField[], now: readonly IndexField[]): Set<string | undefined> {
  const names = new Set<string | undefined>();
  for (let at = 0; at < old.length || at < now.length; at++) {
    const [a, b] = [old[at], now[at]];
    if (a?.name === b?.name && a?.pointer === b?.pointer && a?.field_type === b?.field_type) continue;
    names.add(a?.name).add(b?.name);
  }
  return names;
}

function projectionParts(projection: Projection, fields: ReadonlySet<string | undefined>): Parts {
  const { extraction, entity_schema: graph, inline_payload_default: byDefault } = projection;
  const parts: Parts = new Map();
  parts.set("name", projection.name).set("version", String(projection.version)).set("kind", kindText(projection));
  parts.set("contentType", projection.content_type).set("vectorField", extraction.vector_field);
  parts.set("inlinePayload", String(extraction.inline_payload && byDefault));
  for (const { name, pointer, field_type: type } of extraction.fields) {
    if (fields.has(name)) add(parts, `field ${name}`, type ? `${pointer} as ${type}` : pointer);
  }
  for (const { label, value_pointer, embedding_pointer: vector } of graph?.nodes ?? []) {
    add(parts, `node ${label}`, words(value_pointer, vector && `with vector ${vector}`));
  }
  for (const edge of graph?.edges ?? []) {
    const { from_pointer: from, to_pointer: to, valid_from_pointer: since, valid_to_pointer: until } = edge;
    add(parts, `edge ${edge.edge_type}`, words(from, "to", to, since && `from ${since}`, until && `until ${until}`));
  }
  return parts;
}

function bindingParts(binding: Binding): Parts {
  const parts: Parts = new Map();
  for (const id of binding.allowed_projections) parts.set(`projection ${id}`, "");
  parts.set("defaultProjection", binding.default_projection ?? undefined);
  for (const target of targetsOf(binding)) {
    const { role, delivery, required } = target;
    add(parts, `table ${tableText(target)}`, `${camel(role)} ${camel(delivery)}${required ? " required" : ""}`);
  }
  parts.set("backend generation", binding.backend?.generation.toString()).set("retention", retentionText(binding));
  return parts.set("notify", String(!!binding.notify)).set("skipRejected", String(!!binding.skip_rejected));
}

function schemaParts({ schema, dropped }: SchemaEntry): Parts {
  const parts: Parts = new Map();
  parts.set("state", dropped ? "dropped" : "live");
  return parts.set("name", schema.name).set("version", schema.version?.toString());
}

const fieldsOf = (stored: Stored): readonly IndexField[] => ("extraction" in stored ? stored.extraction.fields : []);

function partsOf(stored: Stored, fields: ReadonlySet<string | undefined>): Parts {
  if ("extraction" in stored) return projectionParts(stored, fields);
  return "schema" in stored ? schemaParts(stored) : bindingParts(stored);
}

export function changesBetween(before: Stored, after: Stored): Change[] {
  const fields = movedNames(fieldsOf(before), fieldsOf(after));
  const [old, now] = [partsOf(before, fields), partsOf(after, fields)];
  const changes: Change[] = [];
  now.forEach((value, what) => old.get(what) === value || changes.push({ what, old: old.get(what), new: value }));
  old.forEach((value, what) => now.has(what) || changes.push({ what, old: value }));
  return changes;
}

export function changeText({ what, old, new: now }: Change): string {
  if (old === undefined) return words("+", what, now);
  return now === undefined ? `- ${what}` : `${what}: ${old} -> ${now}`;
}

/** A row projection's fields, or a graph's nodes and edges. */
export function contentsText({ extraction, entity_schema: graph }: Projection): string {
  return [
    ...extraction.fields.map(({ name }) => name),
    ...(graph?.nodes ?? []).map(({ label }) => label),
    ...(graph?.edges ?? []).map(({ edge_type }) => `-${edge_type}->`),
  ].join(", ");
}

/** One line on a new declaration. */
export function summaryOf(stored: Stored): string {
  if ("extraction" in stored) return `${kindText(stored)} of ${contentsText(stored) || "no field"}`;
  if ("schema" in stored) return words(formatText(stored.schema), stored.schema.name);
  const projections = admitted(stored);
  const tables = targetsOf(stored).map(tableText);
  return `${projections.join(", ")} into ${tables.join(", ")}; retention ${retentionText(stored)}`;
}
