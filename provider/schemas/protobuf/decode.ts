import type { Json } from "../types";
import { mapEntry, type Field, type FieldType, type Message, type Model } from "./model";
import { readPayload, zeroOf, type Value, type Values } from "./payload";
import { contentName, NULL_VALUE, wellKnown } from "./well-known";

const NANOS = 1_000_000_000n;
// The years 1 to 9999, and 10,000 years.
const TIMESTAMP_SECONDS = [-62_135_596_800n, 253_402_300_799n] as const;
const DURATION_SECONDS = 315_576_000_000n;

const abs = (value: bigint): bigint => (value < 0n ? -value : value);
const scalarAt = (values: Values, number: number): string | number | undefined =>
  values.get(number)?.[0] as string | number | undefined;
const secondsAndNanos = (values: Values): [bigint, bigint] => [
  BigInt(scalarAt(values, 1) ?? 0),
  BigInt(scalarAt(values, 2) ?? 0),
];

/** None, three, six or nine digits. */
const fraction = (nanos: bigint): string =>
  nanos === 0n
    ? ""
    : `.${String(nanos)
        .padStart(9, "0")
        .replace(/(000)+$/, "")}`;

function timestamp([seconds, nanos]: [bigint, bigint]): string {
  if (seconds < TIMESTAMP_SECONDS[0] || seconds > TIMESTAMP_SECONDS[1]) throw new Error("a timestamp is out of range");
  const rest = ((nanos % NANOS) + NANOS) % NANOS;
  const date = new Date(Number(seconds + (nanos - rest) / NANOS) * 1000);
  return `${date.toISOString().slice(0, -".000Z".length)}${fraction(rest)}Z`;
}

function duration([seconds, nanos]: [bigint, bigint]): string {
  if (abs(seconds) > DURATION_SECONDS || abs(nanos) >= NANOS) throw new Error("a duration is out of range");
  const total = seconds * NANOS + nanos;
  return `${seconds < 0n || nanos < 0n ? "-" : ""}${abs(total) / NANOS}${fraction(abs(total) % NANOS)}s`;
}

function fieldMask(paths: readonly string[]): string {
  const odd = paths.find((path) => /[A-Z]|_[^a-z.]/.test(path));
  if (odd !== undefined) throw new Error(`the field mask path ${JSON.stringify(odd)} has no camelCase form`);
  return paths
    .join(",")
    .replace(/^,+/, "")
    .replace(/_([a-z]?)/g, (_, next: string) => next.toUpperCase());
}

/** The record as the laser-sdk crate's decoder gives it: prost-reflect's JSON form with its default options. */
export function decodeRecord(root: Message, payload: Uint8Array, model: () => Model): Json {
  function lowerValue(type: FieldType, value: Value, depth: number): Json {
    if ("message" in type) return lowerMessage(type.message, value as Values, depth + 1);
    const scalar = value as Exclude<Value, Values>;
    if (type.kind !== "enum") return typeof scalar === "number" && !Number.isFinite(scalar) ? String(scalar) : scalar;
    return type.enum.name === NULL_VALUE ? null : (type.enum.values.get(scalar as number)?.[0] ?? scalar);
  }

  function lowerField(field: Field, items: readonly Value[] | undefined, depth: number): Json {
    if (field.label !== "repeated") return lowerValue(field.type, items?.[0] ?? zeroOf(field.type), depth);
    const entry = mapEntry(field);
    if (!entry) return (items ?? []).map((item) => lowerValue(field.type, item, depth));
    // Of two entries with one key only the last counts, whatever the first holds.
    const pairs = new Map(
      ((items ?? []) as Values[]).map((pair) => [lowerField(entry.key, pair.get(1), depth), pair.get(2)]),
    );
    return Object.fromEntries([...pairs].map(([key, value]) => [key as string, lowerField(entry.value, value, depth)]));
  }

  function lowerFields(message: Message, values: Values, depth: number): Record<string, Json> {
    const pairs: [string, Json][] = [];
    for (const [number, items] of [...values].sort(([a], [b]) => a - b)) {
      const field = message.fields.get(number);
      if (!field || items.length === 0 || (field.label === "implicit" && items[0] === zeroOf(field.type))) continue;
      pairs.push([field.key, lowerField(field, items, depth)]);
    }
    return Object.fromEntries(pairs);
  }

  function lowerAny(values: Values, depth: number): Json {
    const url = String(scalarAt(values, 1) ?? "");
    const content = model().messages.get(contentName(url));
    if (!content) throw new Error(`an Any holds ${JSON.stringify(url)}, which is no message of this schema`);
    const inner = readPayload(content, Buffer.from(String(scalarAt(values, 2) ?? ""), "base64"), depth + 1);
    if (wellKnown(content)) return { "@type": url, value: lowerMessage(content, inner, depth + 1) };
    return { "@type": url, ...lowerFields(content, inner, depth + 1) };
  }

  function lowerMessage(message: Message, values: Values, depth: number): Json {
    const form = wellKnown(message);
    if (form === "timestamp") return timestamp(secondsAndNanos(values));
    if (form === "duration") return duration(secondsAndNanos(values));
    if (form === "fieldMask") return fieldMask((values.get(1) ?? []) as string[]);
    if (form === "any") return lowerAny(values, depth);
    if (form !== "wrapper" && form !== "value") return lowerFields(message, values, depth);
    // A wrapper has one field, and a Value one oneof.
    const [number = 1] = values.keys();
    const field = message.fields.get(number);
    const held = values.get(number)?.[0];
    if (typeof held === "number" && !Number.isFinite(held)) {
      if (form === "value") throw new Error("a google.protobuf.Value holds a number that is not finite");
      return null;
    }
    return field ? lowerField(field, held === 0 && form === "wrapper" ? undefined : values.get(number), depth) : null;
  }

  try {
    return lowerMessage(root, readPayload(root, payload), 0);
  } catch (error) {
    throw new Error(`The payload is not a ${root.name}: ${(error as Error).message}.`, { cause: error });
  }
}
