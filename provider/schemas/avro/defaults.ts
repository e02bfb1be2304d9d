import { isLosslessNumber } from "lossless-json";
import { isSchemaArray, isSchemaObject, type SchemaJson } from "../json-text";
import { UUID, wholeNumber } from "./logical-types";
import { logicalName, type AvroType } from "./model";

const SPECIAL_FLOATS = ["NaN", "INF", "Infinity", "-INF", "-Infinity"];

export function fitsInteger(kind: "int" | "long", value: bigint): boolean {
  return BigInt.asIntN(kind === "int" ? 32 : 64, value) === value;
}

function fitsBinary(type: AvroType, value: SchemaJson): boolean {
  const logical = logicalName(type);
  if (typeof value !== "string") {
    const isBytes = isSchemaArray(value) && value.every((item) => (wholeNumber(item) ?? 256) < 256);
    return isBytes && type.kind === "bytes" && !logical;
  }
  if (logical === "decimal") return !/[\u0100-\uffff]/.test(value);
  return !logical || (logical === "uuid" && type.kind === "fixed" && Buffer.byteLength(value) === 16);
}

/**
 * Whether apache-avro takes `value` as a field's default. It is looser than the specification (any branch of a union,
 * a `fixed` of any length), and stricter in one way: it cannot make a record whose definition is still `unfinished`.
 */
export function fitsDefault(type: AvroType, value: SchemaJson, unfinished: ReadonlySet<AvroType>): boolean {
  switch (type.kind) {
    case "null":
      return value === null;
    case "boolean":
      return typeof value === "boolean";
    case "int":
    case "long":
      return isLosslessNumber(value) && /^-?\d+$/.test(value.value) && fitsInteger(type.kind, BigInt(value.value));
    case "float":
    case "double":
      return isLosslessNumber(value) || (typeof value === "string" && SPECIAL_FLOATS.includes(value));
    case "string":
      return typeof value === "string" && (logicalName(type) !== "uuid" || UUID.test(value));
    case "bytes":
    case "fixed":
      return fitsBinary(type, value);
    case "enum":
      return typeof value === "string" && (type.default !== undefined || type.symbols.includes(value));
    case "array":
      return isSchemaArray(value) && value.every((item) => fitsDefault(type.element, item, unfinished));
    case "map":
      return isSchemaObject(value) && Object.values(value).every((item) => fitsDefault(type.element, item, unfinished));
    case "union":
      return type.branches.some((branch) => fitsDefault(branch, value, unfinished));
    case "record":
      if (!isSchemaObject(value) || unfinished.has(type)) return false;
      return [...type.fields.values()].every((field) =>
        Object.hasOwn(value, field.name)
          ? fitsDefault(field.type, value[field.name] ?? null, unfinished)
          : field.default !== undefined,
      );
  }
}
