import type { Message } from "./model";

/** The messages that decode to something other than an object of their fields. */
export type WellKnown = "any" | "timestamp" | "duration" | "fieldMask" | "value" | "wrapper" | "empty";

const WRAPPED = ["Double", "Float", "Int64", "UInt64", "Int32", "UInt32", "Bool", "String", "Bytes"];

const forms = new Map<string, WellKnown>([
  ["google.protobuf.Any", "any"],
  ["google.protobuf.Timestamp", "timestamp"],
  ["google.protobuf.Duration", "duration"],
  ["google.protobuf.FieldMask", "fieldMask"],
  ["google.protobuf.Value", "value"],
  ["google.protobuf.Empty", "empty"],
  // A wrapper decodes to its field 1 alone, and so do these two.
  ["google.protobuf.Struct", "wrapper"],
  ["google.protobuf.ListValue", "wrapper"],
  ...WRAPPED.map((type) => [`google.protobuf.${type}Value`, "wrapper"] as const),
]);

export const NULL_VALUE = "google.protobuf.NullValue";

export function wellKnown(message: Message): WellKnown | undefined {
  return forms.get(message.name);
}

/** The message that an Any's type URL names. */
export function contentName(url: string): string {
  return url.includes("/") ? url.slice(url.lastIndexOf("/") + 1) : "";
}
