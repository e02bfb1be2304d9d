import { get } from "jsonpointer";
import type { Json } from "../schemas/types";
import { HEADER_INDEX_PREFIX, HEADER_INLINE, parseJson, type Header, type Projection } from "../wire";
import { stamp } from "./stamps";

export type Scalar = string | number | bigint | boolean;

export interface GraphNode {
  readonly label: string;
  readonly value: Scalar;
  readonly embedding?: readonly number[];
}

export interface Edge {
  readonly edgeType: string;
  readonly from: Scalar;
  readonly to: Scalar;
  /** Epoch microseconds. */
  readonly validFrom?: number | bigint;
  readonly validTo?: number | bigint;
}

export interface Extracted {
  /** Only those with a value, and any `agdx.idx` header, declared or not. A record with none yields no row. */
  readonly fields: ReadonlyMap<string, Scalar>;
  readonly vector: readonly number[] | undefined;
  /** Whether the row keeps a copy of the payload. */
  readonly inline: boolean;
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly Edge[];
}

export const DEFAULT_VECTOR_POINTER = "/embedding";

export function valueAt(record: Json | undefined, pointer: string | undefined): Json | undefined {
  if (pointer === "") return record;
  if (!pointer?.startsWith("/") || typeof record !== "object" || record === null) return undefined;
  // The library also finds what JavaScript gives every object or array, such as `/constructor` and `/items/length`.
  const cut = pointer.lastIndexOf("/");
  const key = pointer.slice(cut + 1);
  if (key in Array.prototype) {
    const holder = valueAt(record, pointer.slice(0, cut)) ?? {};
    if (!Object.prototype.propertyIsEnumerable.call(holder, key)) return undefined;
  }
  return get(record, pointer) as Json | undefined;
}

const isNumeric = (value: unknown): value is number | bigint => typeof value === "number" || typeof value === "bigint";

/** What a value gives to each kind of reading; `undefined` when it gives nothing. */
export const TAKE = {
  scalar: (value: Json | undefined): Scalar | undefined => (typeof value === "object" ? undefined : value),
  vector: (value: Json | undefined): number[] | undefined =>
    Array.isArray(value) && value.length > 0 && value.every(isNumeric) ? value.map(Number) : undefined,
  time: (value: Json | undefined): number | bigint | undefined =>
    typeof value === "bigint" || (typeof value === "number" && Number.isInteger(value)) ? value : undefined,
};

const SPELLINGS = new Map([
  ["int", /^-?(0|[1-9]\d*)$/],
  ["float", /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d{1,2})?$/],
  ["bool", /^(true|false)$/],
]);

/** LaserData's SDK stamps every index value as text, so a hint gives it its type. A payload's values keep their own. */
function headerValue({ value }: Header, hint: string | undefined): Scalar {
  if (typeof value === "object") return Buffer.from(value).toString();
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  return typeof value === "string" && SPELLINGS.get(hint ?? "")?.test(value) ? (parseJson(value) as Scalar) : value;
}

function fieldsOf(
  { extraction }: Projection,
  record: Json | undefined,
  headers: readonly Header[],
): Map<string, Scalar> {
  const fields = new Map<string, Scalar>();
  for (const { name, pointer } of extraction.fields) {
    const value = TAKE.scalar(valueAt(record, pointer));
    if (value !== undefined) fields.set(name, value);
  }
  for (const header of headers) {
    const name = header.key.startsWith(HEADER_INDEX_PREFIX) && header.key.slice(HEADER_INDEX_PREFIX.length);
    if (name) fields.set(name, headerValue(header, extraction.fields.find((field) => field.name === name)?.field_type));
  }
  return fields;
}

function nodesOf({ entity_schema: graph }: Projection, record: Json | undefined): GraphNode[] {
  return (graph?.nodes ?? []).flatMap((rule) => {
    const value = TAKE.scalar(valueAt(record, rule.value_pointer));
    const embedding = TAKE.vector(valueAt(record, rule.embedding_pointer));
    return value === undefined ? [] : { label: rule.label, value, embedding };
  });
}

function edgesOf({ entity_schema: graph }: Projection, record: Json | undefined): Edge[] {
  return (graph?.edges ?? []).flatMap((rule) => {
    const from = TAKE.scalar(valueAt(record, rule.from_pointer));
    const to = TAKE.scalar(valueAt(record, rule.to_pointer));
    const validFrom = TAKE.time(valueAt(record, rule.valid_from_pointer));
    const validTo = TAKE.time(valueAt(record, rule.valid_to_pointer));
    return from === undefined || to === undefined ? [] : { edgeType: rule.edge_type, from, to, validFrom, validTo };
  });
}

/** Without a record, as for a payload that is opaque or was rejected, only the headers give anything. */
export function extract(projection: Projection, record: Json | undefined, headers: readonly Header[] = []): Extracted {
  const { extraction, inline_payload_default } = projection;
  const inline = stamp(headers, HEADER_INLINE);
  return {
    fields: fieldsOf(projection, record, headers),
    vector: TAKE.vector(valueAt(record, extraction.vector_field ?? DEFAULT_VECTOR_POINTER)),
    inline: typeof inline === "boolean" ? inline : extraction.inline_payload && inline_payload_default,
    nodes: nodesOf(projection, record),
    edges: edgesOf(projection, record),
  };
}
