import { isLosslessNumber } from "lossless-json";
import type { SchemaJson, SchemaObject } from "../json-text";
import type { AvroType, Logical } from "./model";

/** The types that each logical type annotates; a number is a `fixed` of that size. */
const BASES = new Map<string, readonly (string | number)[]>([
  ["decimal", ["bytes", "fixed"]],
  ["big-decimal", ["bytes"]],
  ["uuid", ["string", "bytes", 16]],
  ["date", ["int"]],
  ["time-millis", ["int"]],
  ["time-micros", ["long"]],
  ["timestamp-millis", ["long"]],
  ["timestamp-micros", ["long"]],
  ["timestamp-nanos", ["long"]],
  ["local-timestamp-millis", ["long"]],
  ["local-timestamp-micros", ["long"]],
  ["local-timestamp-nanos", ["long"]],
  ["duration", [12]],
]);

export const UUID = /^[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$/i;

export const isLogicalName = (name: string): boolean => BASES.has(name);

/** A size, precision or scale. apache-avro takes `4`, but neither `4.0` nor `"4"`. */
export function wholeNumber(value: SchemaJson | undefined): number | undefined {
  return isLosslessNumber(value) && /^\d+$/.test(value.value) ? Number(value.value) : undefined;
}

export function logicalOf(node: SchemaObject, base: AvroType): Logical | undefined {
  const name = node.logicalType;
  if (typeof name !== "string") return undefined;
  const fits = (BASES.get(name) ?? []).some(
    (kind) => kind === base.kind || (base.kind === "fixed" && kind === base.size),
  );
  if (!fits || name !== "decimal") return { name, label: name, known: fits };
  const precision = wholeNumber(node.precision);
  const scale = node.scale === undefined ? 0 : wholeNumber(node.scale);
  return precision && scale !== undefined && scale <= precision
    ? { name, label: `decimal(${precision},${scale})`, known: true }
    : { name, label: name, known: false };
}

export type Reinterpretation = "same" | "decimal" | "different" | "assumed" | "lost" | "unknown";

/** What becomes of a value's meaning when its base type resolves. */
export function reinterpretation(reader: AvroType, writer: AvroType): Reinterpretation {
  const [read, written] = [reader.logical, writer.logical];
  if (read?.known && written?.known) {
    if (read.label !== written.label) return read.name === written.name ? "decimal" : "different";
    // A UUID is 36 characters in a string, and 16 bytes in anything else.
    return read.name === "uuid" && reader.kind !== writer.kind ? "different" : "same";
  }
  if (read?.known) return "assumed";
  if (written?.known) return written.name === "uuid" && writer.kind === "string" && !read ? "same" : "lost";
  return read && written && read.name !== written.name ? "unknown" : "same";
}
