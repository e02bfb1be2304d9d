import { failure } from "../../findings";
import type { SchemaSource } from "../../wire";
import { checkSchemaSize } from "../json-text";
import type { SchemaDeclaration } from "../types";
import { compileCached } from "./cache";
import { listDeclarations, syntaxOf } from "./declarations";
import { readDescriptorSet, writeDescriptorSet, type FileDescriptor } from "./descriptor";
import { findMessageType } from "./message-type";
import { gatherSources, isFile, readSchemaFile } from "./sources";
import { decodable, trim } from "./trim";

type Declaration = NonNullable<SchemaDeclaration["protobuf"]>;

// A descriptor set starts with the byte 0x0a, which base64 writes as `C` and one of `g` to `v`.
const BASE64_SET = /^\s*C[g-v][\w+/\s=-]*$/;

async function descriptorBytes({ file, descriptorSet, importPaths = [] }: Declaration): Promise<Uint8Array> {
  if (file !== undefined && descriptorSet === undefined) return compileCached(await gatherSources(file, importPaths));
  if (file !== undefined || descriptorSet === undefined) {
    const cause = "A Protobuf schema needs exactly one of `file` and `descriptorSet`.";
    throw failure("schema/invalid", "", cause, "Give the .proto as `file`, or a compiled set as `descriptorSet`.");
  }
  if (BASE64_SET.test(descriptorSet) && !(await isFile(descriptorSet))) return Buffer.from(descriptorSet, "base64");
  if (/^[\w+/\s=-]+$/.test(descriptorSet) && !(await isFile(descriptorSet))) {
    const cause = `descriptorSet is neither a file nor the base64 of a FileDescriptorSet: ${descriptorSet.slice(0, 80)}.`;
    throw failure("schema/invalid", "", cause, `Correct it. A relative path starts at ${process.cwd()}.`);
  }
  return readSchemaFile(descriptorSet);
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

/**
 * The source to register for a declaration: a descriptor set with only what its message type needs.
 * `editions` lets through what LaserData cannot register, for a comparison that registers nothing.
 */
export async function loadProtobuf(declaration: Declaration, { editions = false } = {}): Promise<SchemaSource> {
  const set = listDeclarations(readDescriptorSet(await descriptorBytes(declaration)));
  const root = findMessageType(set, declaration.messageType);
  const files = trim(set, decodable(set, root));
  if (!editions) refuseEditions(files);
  const bytes = writeDescriptorSet(files);
  checkSchemaSize(bytes.length);
  return { kind: "protobuf", descriptor_set: bytes, message_type: root.name };
}
