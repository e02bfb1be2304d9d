import { Reader } from "protobufjs";
import { isPackable, wireTypeOf, type Field, type FieldType, type Message } from "./model";
import { DELIMITED, GROUP_END, GROUP_START, VARINT, type Scalar } from "./scalars";

/** A 64-bit integer is its decimal text, bytes are base64, and an enum is its number. */
export type Value = boolean | number | string | Values;

/** The fields that a payload sets, by number. A singular field has one value. */
export type Values = Map<number, Value[]>;

/** prost's limit. */
export const MAX_RECORD_DEPTH = 100;

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** protobufjs drops the bits past 64, and prost refuses them. */
function checkVarint({ buf, pos }: Reader): void {
  if ((buf[pos + 9] ?? 0) > 1 && buf.subarray(pos, pos + 9).every((byte) => byte > 0x7f)) {
    throw new Error("a varint is longer than 64 bits");
  }
}

function readScalar(reader: Reader, type: Scalar): Value {
  switch (type) {
    case "string":
      return utf8.decode(reader.bytes());
    case "bytes":
      return Buffer.from(reader.bytes()).toString("base64");
    case "int64":
    case "uint64":
    case "sint64":
    case "fixed64":
    case "sfixed64": {
      const { high, low, unsigned } = reader[type]();
      return String((BigInt(unsigned ? high >>> 0 : high) << 32n) | BigInt(low >>> 0));
    }
    default:
      return reader[type]();
  }
}

function readValue(reader: Reader, { type, number }: Field, earlier: Value | undefined, depth: number): Value {
  if (!("message" in type)) {
    if (wireTypeOf(type) === VARINT) checkVarint(reader);
    return readScalar(reader, type.kind === "enum" ? "int32" : type.kind);
  }
  // A singular message that occurs twice is merged.
  const values = earlier instanceof Map ? earlier : new Map<number, Value[]>();
  if (type.kind === "group") return readFields(reader, type.message, values, depth + 1, number);
  return readFields(Reader.create(reader.bytes()), type.message, values, depth + 1);
}

function readField(reader: Reader, field: Field, wireType: number, items: Value[], depth: number): void {
  const repeated = field.label === "repeated";
  if (repeated && wireType === DELIMITED && isPackable(field.type)) {
    const packed = Reader.create(reader.bytes());
    while (packed.pos < packed.len) items.push(readValue(packed, field, undefined, depth));
  } else if (wireType !== wireTypeOf(field.type)) {
    throw new Error(`${field.declared.name} has wire type ${wireType}, not ${wireTypeOf(field.type)}`);
  } else if (repeated) items.push(readValue(reader, field, undefined, depth));
  else items[0] = readValue(reader, field, items[0], depth);
}

function readFields(
  reader: Reader,
  message: Message | undefined,
  values: Values,
  depth: number,
  group?: number,
): Values {
  if (depth > MAX_RECORD_DEPTH) throw new Error(`messages nest deeper than ${MAX_RECORD_DEPTH} levels`);
  while (group !== undefined || reader.pos < reader.len) {
    const { low: tag, high } = reader.uint64();
    const [number, wireType] = [tag >>> 3, tag & 7];
    if (number === 0 || high !== 0) throw new Error("a field has an invalid number");
    if (wireType === GROUP_END) {
      if (number === group) break;
      throw new Error(`group ${number} ends where it is not open`);
    }
    const field = message?.fields.get(number);
    if (!field) {
      if (wireType === VARINT) checkVarint(reader);
      if (wireType === GROUP_START) readFields(reader, undefined, new Map(), depth + 1, number);
      else reader.skipType(wireType);
      continue;
    }
    if (field.oneof) {
      for (const other of values.keys()) {
        if (other !== number && message?.fields.get(other)?.oneof === field.oneof) values.delete(other);
      }
    }
    const items = values.get(number) ?? [];
    values.set(number, items);
    readField(reader, field, wireType, items, depth);
  }
  return values;
}

/** Reads as strictly as prost does. protobufjs's own message decoders take some payloads that LaserData refuses. */
export function readPayload(message: Message, payload: Uint8Array, depth = 0): Values {
  return readFields(Reader.create(payload), message, new Map(), depth);
}

export function zeroOf(type: FieldType): Value {
  if ("message" in type) return new Map();
  if (type.kind === "enum") return type.enum.declared.descriptor.value[0]?.number ?? 0;
  if (type.kind === "string" || type.kind === "bytes") return "";
  return type.kind === "bool" ? false : type.kind.endsWith("64") ? "0" : 0;
}
