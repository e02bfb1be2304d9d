import { resolve } from "node:path";
import { failure } from "../../findings";
import type { SchemaSource } from "../../wire";
import { extensionOf, inFile, SchemaFiles } from "../files";
import { checkSchemaSize } from "../json-text";
import type { Bundle, LoadContext, SchemaDeclaration } from "../types";
import { compileCached } from "./cache";
import { listDeclarations, syntaxOf, type Declarations } from "./declarations";
import { readDescriptorSet, writeDescriptorSet, type FileDescriptor } from "./descriptor";
import { locate } from "./locate";
import { candidatesIn, findMessageType } from "./message-type";
import { buildModel, type Message } from "./model";
import { gatherSources, readProto } from "./sources";
import { decodable, trim } from "./trim";

type Declaration = NonNullable<SchemaDeclaration["protobuf"]>;
type Source = Extract<SchemaSource, { kind: "protobuf" }>;

// A descriptor set starts with the byte 0x0a, which base64 writes as `C` and one of `g` to `v`.
const BASE64_SET = /^\s*C[g-v][\w+/\s=-]*$/;

function descriptorBytes(descriptorSet: string, files: SchemaFiles): Uint8Array {
  if (files.isFile(descriptorSet) || !/^[\w+/\s=-]+$/.test(descriptorSet)) {
    return inFile(descriptorSet, () => files.bytes(descriptorSet));
  }
  if (BASE64_SET.test(descriptorSet)) return Buffer.from(descriptorSet, "base64");
  const cause = `descriptorSet is neither a file nor the base64 of a FileDescriptorSet: ${descriptorSet.slice(0, 80)}.`;
  throw failure("schema/invalid", "", cause, `Correct it. A relative path starts at ${process.cwd()}.`);
}

function refuseEditions(files: readonly FileDescriptor[]): void {
  const file = files.find(({ syntax }) => syntax === "editions");
  if (!file) return;
  throw failure(
    "schema/edition-unsupported",
    "",
    `${file.name} is written in ${syntaxOf(file)}, and LaserData compiles only proto2 and proto3.`,
    'Write it with `syntax = "proto3"` or "proto2". The records on the wire can stay the same.',
  );
}

/** A file with many messages is compiled once, and each of its Schemas starts from the same set. */
const sets = new WeakMap<Uint8Array, Declarations>();

/** A descriptor set with only what its message type needs. */
function registered(compiled: Uint8Array, messageType: string | undefined, { editions }: LoadContext): Source {
  const set = sets.get(compiled) ?? listDeclarations(readDescriptorSet(compiled));
  sets.set(compiled, set);
  const root = findMessageType(set, messageType);
  const files = trim(set, decodable(set, root));
  if (!editions) refuseEditions(files);
  const bytes = writeDescriptorSet(files);
  checkSchemaSize(bytes.length);
  return { kind: "protobuf", descriptor_set: bytes, message_type: root.name };
}

function rootOf({ descriptor_set, message_type }: Source): Message {
  const set = listDeclarations(readDescriptorSet(descriptor_set));
  return buildModel(set, [findMessageType(set, message_type)]).messages.get(message_type) as Message;
}

/** The declaration's `importPaths` stand for the context's. */
export async function bundleProtobuf(declaration: Declaration, context: LoadContext): Promise<Bundle> {
  const { file, descriptorSet, messageType, importPaths = [] } = declaration;
  if (file === undefined && descriptorSet !== undefined) {
    const source = registered(descriptorBytes(descriptorSet, context.files), messageType, context);
    return { source, files: context.files.isFile(descriptorSet) ? [resolve(descriptorSet)] : [] };
  }
  if (file === undefined || descriptorSet !== undefined) {
    const cause = "A Protobuf schema needs exactly one of `file` and `descriptorSet`.";
    throw failure("schema/invalid", "", cause, "Give the .proto as `file`, or a compiled set as `descriptorSet`.");
  }
  const sources = gatherSources(file, { ...context, importPaths });
  const source = registered(await compileCached(sources), messageType, context);
  let root: Message | undefined;
  return {
    source,
    files: sources.flatMap(({ path }) => path || []),
    locate: (item) => locate((root ??= rootOf(source)), sources, item),
  };
}

/** The source to register for a declaration whose files are on the disk. */
export async function loadProtobuf(declaration: Declaration, { editions = false } = {}): Promise<SchemaSource> {
  return (await bundleProtobuf(declaration, { files: new SchemaFiles(), importPaths: [], editions })).source;
}

/** The full names of the top-level messages of a .proto file or a descriptor set, without running the compiler. */
export function typeNames(file: string, { files }: LoadContext): string[] {
  if (extensionOf(file) === ".proto") return [...readProto(resolve(file), files).outline.messages];
  return candidatesIn(listDeclarations(readDescriptorSet(files.bytes(file))).files);
}
