import { Root, type IField, type Type } from "protobufjs/light";

// The part of Pulumi's provider protocol that the plugin speaks. Pulumi's generated classes build an object for every
// value of a resource's properties, which is slow. Here properties stay bytes, for values.ts.

export const DiffChanges = { none: 1, some: 2 } as const;
export const DiffKind = { add: 0, addReplace: 1, delete: 2, deleteReplace: 3, update: 4, updateReplace: 5 } as const;

/** A field has one type in every message. */
interface Values {
  text: string;
  texts: readonly string[];
  flag: boolean;
  integer: number;
  seconds: number;
  bytes: Uint8Array;
  failures: readonly Sent<"CheckFailure">[];
  propertyDiffs: Readonly<Record<string, Sent<"PropertyDiff">>>;
  details: readonly Sent<"Any">[];
}

const TYPES: Readonly<Record<keyof Values, Omit<IField, "id"> & { readonly keyType?: string }>> = {
  text: { type: "string" },
  texts: { type: "string", rule: "repeated" },
  flag: { type: "bool" },
  integer: { type: "int32" },
  seconds: { type: "double" },
  bytes: { type: "bytes" },
  failures: { type: "CheckFailure", rule: "repeated" },
  propertyDiffs: { type: "PropertyDiff", keyType: "string" },
  details: { type: "Any", rule: "repeated" },
};

const FIELDS = {
  acceptSecrets: "flag",
  args: "bytes",
  changes: "integer",
  code: "integer",
  detailedDiff: "propertyDiffs",
  details: "details",
  diffs: "texts",
  failures: "failures",
  hasDetailedDiff: "flag",
  id: "text",
  ignoreChanges: "texts",
  inputDiff: "flag",
  inputs: "bytes",
  kind: "integer",
  message: "text",
  news: "bytes",
  oldInputs: "bytes",
  olds: "bytes",
  preview: "flag",
  properties: "bytes",
  reason: "text",
  reasons: "texts",
  replaces: "texts",
  return: "bytes",
  schema: "text",
  supportsPreview: "flag",
  timeout: "seconds",
  tok: "text",
  typeUrl: "text",
  urn: "text",
  value: "bytes",
  version: "text",
} as const satisfies Record<string, keyof Values>;

/** The number of each field. */
const MESSAGES = {
  Empty: {},
  ProviderHandshakeResponse: { acceptSecrets: 1 },
  PluginInfo: { version: 1 },
  GetSchemaResponse: { schema: 1 },
  ConfigureRequest: { args: 2 },
  ConfigureResponse: { acceptSecrets: 1, supportsPreview: 2 },
  CheckRequest: { urn: 1, olds: 2, news: 3 },
  CheckResponse: { inputs: 1, failures: 2 },
  CheckFailure: { reason: 2 },
  DiffRequest: { id: 1, urn: 2, olds: 3, news: 4, ignoreChanges: 5, oldInputs: 6 },
  DiffResponse: { replaces: 1, changes: 4, diffs: 5, detailedDiff: 6, hasDetailedDiff: 7 },
  PropertyDiff: { kind: 1, inputDiff: 2 },
  CreateRequest: { urn: 1, properties: 2, timeout: 3, preview: 4 },
  CreateResponse: { id: 1, properties: 2 },
  ReadRequest: { id: 1, urn: 2, properties: 3, inputs: 4, timeout: 10 },
  ReadResponse: { id: 1, properties: 2, inputs: 3 },
  UpdateRequest: { id: 1, urn: 2, olds: 3, news: 4, timeout: 5, ignoreChanges: 6, preview: 7, oldInputs: 8 },
  UpdateResponse: { properties: 1 },
  DeleteRequest: { id: 1, urn: 2, properties: 3, timeout: 4, oldInputs: 5 },
  InvokeRequest: { tok: 1, args: 2 },
  InvokeResponse: { return: 1 },
  ErrorResourceInitFailed: { id: 1, properties: 2, reasons: 3 },
  Status: { code: 1, message: 2, details: 3 },
  Any: { typeUrl: 1, value: 2 },
} as const satisfies Record<string, Partial<Record<keyof typeof FIELDS, number>>>;

type Name = keyof typeof MESSAGES;

/** A field that the engine left out has its type's default, and is no own property. */
export type Message<N extends Name> = {
  readonly [Field in keyof (typeof MESSAGES)[N] & keyof typeof FIELDS]: Values[(typeof FIELDS)[Field]];
};
export type Sent<N extends Name> = Partial<Message<N>>;

/** Each method's request and response. gRPC answers "unimplemented" for the rest. */
export const METHODS = {
  Handshake: ["Empty", "ProviderHandshakeResponse"],
  GetPluginInfo: ["Empty", "PluginInfo"],
  GetSchema: ["Empty", "GetSchemaResponse"],
  CheckConfig: ["CheckRequest", "CheckResponse"],
  DiffConfig: ["DiffRequest", "DiffResponse"],
  Configure: ["ConfigureRequest", "ConfigureResponse"],
  Check: ["CheckRequest", "CheckResponse"],
  Diff: ["DiffRequest", "DiffResponse"],
  Create: ["CreateRequest", "CreateResponse"],
  Read: ["ReadRequest", "ReadResponse"],
  Update: ["UpdateRequest", "UpdateResponse"],
  Delete: ["DeleteRequest", "Empty"],
  Invoke: ["InvokeRequest", "InvokeResponse"],
  Cancel: ["Empty", "Empty"],
} as const satisfies Record<string, readonly [Name, Name]>;

export type Method = keyof typeof METHODS;
export type Request<M extends Method> = Message<(typeof METHODS)[M][0]>;
export type Response<M extends Method> = Sent<(typeof METHODS)[M][1]>;

function descriptor(numbers: Readonly<Record<string, number>>): object {
  const field = ([name, id]: [string, number]): [string, IField] => [
    name,
    { id, ...TYPES[FIELDS[name as keyof typeof FIELDS]] },
  ];
  // In proto2 a field that is given is written even when it is empty, as the engine expects of empty properties.
  return { edition: "proto2", fields: Object.fromEntries(Object.entries(numbers).map(field)) };
}

const root = Root.fromJSON({
  nested: Object.fromEntries(Object.entries(MESSAGES).map(([name, numbers]) => [name, descriptor(numbers)])),
});

export function encode<N extends Name>(name: N, message: Sent<N>): Buffer {
  return (root.get(name) as Type).encode(message).finish() as Buffer;
}

export function decode<N extends Name>(name: N, bytes: Uint8Array): Message<N> {
  return (root.get(name) as Type).decode(bytes) as unknown as Message<N>;
}
