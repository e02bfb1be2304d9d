export const VARINT = 0;
export const FIXED64 = 1;
export const DELIMITED = 2;
export const GROUP_START = 3;
export const GROUP_END = 4;
export const FIXED32 = 5;

interface ScalarFacts {
  readonly wireType: number;
  /** Types of one encoding read each other's bytes as the same value, where it fits. */
  readonly encoding: string;
  /** What LaserData's decoder makes of it. */
  readonly json: "boolean" | "integer" | "number" | "string";
  readonly range?: readonly [bigint, bigint];
}

const signed = (bits: bigint): [bigint, bigint] => [-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n];
const unsigned = (bits: bigint): [bigint, bigint] => [0n, 2n ** bits - 1n];

const table = {
  bool: { wireType: VARINT, encoding: "varint", json: "boolean", range: unsigned(1n) },
  int32: { wireType: VARINT, encoding: "varint", json: "integer", range: signed(32n) },
  uint32: { wireType: VARINT, encoding: "varint", json: "integer", range: unsigned(32n) },
  int64: { wireType: VARINT, encoding: "varint", json: "string", range: signed(64n) },
  uint64: { wireType: VARINT, encoding: "varint", json: "string", range: unsigned(64n) },
  sint32: { wireType: VARINT, encoding: "zigzag", json: "integer", range: signed(32n) },
  sint64: { wireType: VARINT, encoding: "zigzag", json: "string", range: signed(64n) },
  fixed32: { wireType: FIXED32, encoding: "fixed32", json: "integer", range: unsigned(32n) },
  sfixed32: { wireType: FIXED32, encoding: "fixed32", json: "integer", range: signed(32n) },
  fixed64: { wireType: FIXED64, encoding: "fixed64", json: "string", range: unsigned(64n) },
  sfixed64: { wireType: FIXED64, encoding: "fixed64", json: "string", range: signed(64n) },
  float: { wireType: FIXED32, encoding: "float", json: "number" },
  double: { wireType: FIXED64, encoding: "double", json: "number" },
  string: { wireType: DELIMITED, encoding: "string", json: "string" },
  bytes: { wireType: DELIMITED, encoding: "bytes", json: "string" },
} as const;

export type Scalar = keyof typeof table;
export const scalars: Readonly<Record<Scalar, ScalarFacts>> = table;

export function isScalar(name: string): name is Scalar {
  return Object.hasOwn(table, name);
}

/** One spelling for each declared default, and "" for the type's zero. */
export function canonicalDefault(type: Scalar, text: string): string {
  if (type === "string" || type === "bytes" || text === "") return text;
  if (type === "bool") return text === "true" ? "1" : "";
  if (scalars[type].range) return text === "0" ? "" : text;
  const value = Number(text.replace("inf", "Infinity"));
  return value === 0 ? "" : String(type === "float" ? Math.fround(value) : value);
}
