import type { Shape } from "../types";
import { walk } from "../walk";
import { isNamed, logicalName, type AvroType } from "./model";

// LaserData's decoder gives a union as its bare value, an enum as its symbol, times as their integers, and bytes as an
// array of numbers.

const INTEGER: Shape = { kind: "integer" };
const STRING: Shape = { kind: "string" };
const NUMBER: Shape = { kind: "number" };
const BYTES: Shape = { kind: "array", item: () => INTEGER };
const LEAVES = {
  null: { kind: "null" },
  boolean: { kind: "boolean" },
  int: INTEGER,
  long: INTEGER,
  float: NUMBER,
  double: NUMBER,
  string: STRING,
  enum: STRING,
  bytes: BYTES,
  fixed: BYTES,
} as const;
const NO_FIELDS: ReadonlyMap<string, Shape> = new Map();

const shapes = new WeakMap<AvroType, Shape>();

/** Whether a binary type is decoded to a string. */
export function isTextual(type: AvroType): boolean {
  return logicalName(type) === "uuid" || logicalName(type) === "big-decimal";
}

/** apache-avro hands these to serde as bytes, which a JSON value refuses; the SDK converts only plain bytes first. */
export function isUndecodable(type: AvroType): boolean {
  return logicalName(type) === "decimal" || logicalName(type) === "duration";
}

function build(type: AvroType): Shape {
  switch (type.kind) {
    case "union":
      return { kind: "union", branches: () => type.branches.map(shapeOf) };
    case "array":
      return { kind: "array", item: () => shapeOf(type.element) };
    case "map":
      return { kind: "object", fields: () => NO_FIELDS, entry: () => shapeOf(type.element) };
    case "record": {
      let fields: ReadonlyMap<string, Shape> | undefined;
      const entries = (): [string, Shape][] => [...type.fields].map(([name, field]) => [name, shapeOf(field.type)]);
      return { kind: "object", fields: () => (fields ??= new Map(entries())) };
    }
    default:
      return isTextual(type) ? STRING : LEAVES[type.kind];
  }
}

export function shapeOf(type: AvroType): Shape {
  const shape = shapes.get(type) ?? build(type);
  shapes.set(type, shape);
  return shape;
}

export function undecodablePlaces(root: AvroType): { path: string; type: string }[] {
  const places: { path: string; type: string }[] = [];
  walk(
    root,
    (type) => (isNamed(type) ? [type] : []),
    (type, path, descend) => {
      if (type.logical && isUndecodable(type)) places.push({ path, type: type.logical.label });
      else if (type.kind === "record") type.fields.forEach((field) => descend(field.type, `${path}/${field.name}`));
      else if (type.kind === "union") type.branches.forEach((branch) => descend(branch, path));
      else if ("element" in type) descend(type.element, `${path}/*`);
    },
  );
  return places;
}
