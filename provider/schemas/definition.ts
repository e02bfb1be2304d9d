import { parse } from "lossless-json";
import { failure, LaserDataError } from "../findings";
import type { SchemaSource } from "../wire";
import { compactJson, isSchemaObject, parseSchemaText, type SchemaJson, type SchemaObject } from "./json-text";

// A definition is kept in users' state. Later releases add keys or raise `v`, and go on reading this form.
const VERSION = 1;

function embedded(text: string): SchemaObject {
  try {
    return { schema: parseSchemaText(text) };
  } catch (error) {
    // Another tool can register any text, and reading the registry must not fail on it.
    if (error instanceof LaserDataError) return { text };
    throw error;
  }
}

/** A whole schema as one JSON text. The schema is in it as JSON, so that Pulumi shows an edit key by key. */
export function definitionOf(source: SchemaSource): string {
  if (source.kind !== "protobuf") {
    return compactJson({
      v: VERSION,
      format: source.kind === "avro" ? "avro" : "jsonSchema",
      ...embedded(source.schema),
    });
  }
  const descriptorSet = Buffer.from(source.descriptor_set).toString("base64");
  return compactJson({ v: VERSION, format: "protobuf", messageType: source.message_type, descriptorSet });
}

function parsed(text: string): SchemaObject {
  try {
    const value = parse(text) as SchemaJson;
    return isSchemaObject(value) ? value : {};
  } catch {
    return {};
  }
}

export function sourceOfDefinition(definition: string): SchemaSource {
  const { v, format, schema, text, messageType, descriptorSet } = parsed(definition);
  const version = v === undefined ? 0 : Number(compactJson(v));
  if (version > VERSION && typeof format === "string") {
    const message = "This schema definition was written by a newer pulumi-laserdata.";
    throw failure("schema/not-a-definition", "", message, "Upgrade pulumi-laserdata.");
  }
  if (version === VERSION) {
    const body = schema === undefined ? text : compactJson(schema);
    if (format === "avro" && typeof body === "string") return { kind: "avro", schema: body };
    if (format === "jsonSchema" && typeof body === "string") return { kind: "json_schema", schema: body };
    if (format === "protobuf" && typeof messageType === "string" && typeof descriptorSet === "string") {
      const bytes = new Uint8Array(Buffer.from(descriptorSet, "base64"));
      return { kind: "protobuf", descriptor_set: bytes, message_type: messageType };
    }
  }
  const start = JSON.stringify(definition.slice(0, 40)) + (definition.length > 40 ? "..." : "");
  throw failure(
    "schema/not-a-definition",
    "",
    `${start} is not a schema's definition.`,
    "Pass the Schema resource itself in TypeScript, and elsewhere its definition output, as in ${order.definition}; " +
      "not its id, file or text.",
  );
}
