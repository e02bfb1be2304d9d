import { isDate, isUint8Array } from "node:util/types";
import type { Json } from "../schemas/types";
import { cborCodec, parseJson } from "../wire";

export type Parse = (payload: Uint8Array) => Json;

/** serde_json's limit, which also bounds every walk of a record. */
const MAX_DEPTH = 128;

/** The JSON form of what a binary codec decoded: bytes are an array of numbers, as in serde, and NaN is null. */
function lower(value: unknown, depth = 0): Json {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return null;
  if (depth >= MAX_DEPTH) throw new Error(`it nests deeper than ${MAX_DEPTH} levels`);
  if (isUint8Array(value)) return Array.from(value);
  if (isDate(value)) return value.toJSON();
  if (Array.isArray(value)) return value.map((item) => lower(item, depth + 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, lower(item, depth + 1)]));
}

function json(): Promise<Parse> {
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  return Promise.resolve((payload) => parseJson(utf8.decode(payload)) as Json);
}

async function msgpack(): Promise<Parse> {
  const { Decoder } = await import("@msgpack/msgpack");
  const decoder = new Decoder({ useBigInt64: true });
  return (payload) => lower(decoder.decode(payload));
}

async function cbor(): Promise<Parse> {
  const { decode } = await cborCodec();
  return (payload) => lower(decode(payload));
}

async function bson(): Promise<Parse> {
  const { deserialize, BSONValue, DBRef, EJSON } = await import("bson");
  // The bson crate gives its own types in extended JSON too: `{"$oid": ...}`, `{"$date": ...}`.
  const extended = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    if (value instanceof DBRef) return extended(value.toJSON());
    if (value instanceof BSONValue || isDate(value)) return EJSON.serialize(value, { relaxed: false });
    if (Array.isArray(value)) return value.map(extended);
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, extended(item)]));
  };
  return (payload) => lower(extended(deserialize(payload, { useBigInt64: true, bsonRegExp: true })));
}

/** The codecs whose payloads can be read without a schema. Each loads its library. */
export const SELF_DESCRIBING = new Map([
  ["json", { label: "JSON", load: json }],
  ["msgpack", { label: "MessagePack", load: msgpack }],
  ["cbor", { label: "CBOR", load: cbor }],
  ["bson", { label: "BSON", load: bson }],
]);
