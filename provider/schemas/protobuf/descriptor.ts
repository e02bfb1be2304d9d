import { FileDescriptorSet } from "protobufjs/ext/descriptor";
import { failure, type LaserDataError } from "../../findings";
import { checkSchemaSize, MAX_SCHEMA_DEPTH } from "../json-text";

// The parts of descriptor.proto that bear on a record, with enum values by name.

export interface Features {
  readonly fieldPresence?: string;
  readonly enumType?: string;
  readonly repeatedFieldEncoding?: string;
  readonly utf8Validation?: string;
  readonly messageEncoding?: string;
}

export interface Options {
  readonly features?: Features;
  readonly deprecated?: boolean;
  readonly packed?: boolean;
  readonly mapEntry?: boolean;
  readonly allowAlias?: boolean;
  readonly messageSetWireFormat?: boolean;
}

export interface Element {
  readonly name?: string;
  readonly options?: Options;
}

export interface RangeDescriptor {
  readonly start?: number;
  readonly end?: number;
}

export interface FieldDescriptor extends Element {
  readonly number?: number;
  readonly label?: string;
  readonly type?: string;
  readonly typeName?: string;
  readonly extendee?: string;
  readonly defaultValue?: string;
  readonly oneofIndex?: number;
  readonly jsonName?: string;
  readonly proto3Optional?: boolean;
}

export interface EnumDescriptor extends Element {
  readonly value: readonly (Element & { readonly number?: number })[];
  readonly reservedRange: readonly RangeDescriptor[];
  readonly reservedName: readonly string[];
}

export interface MessageDescriptor extends Element {
  readonly field: readonly FieldDescriptor[];
  readonly extension: readonly FieldDescriptor[];
  readonly nestedType: readonly MessageDescriptor[];
  readonly enumType: readonly EnumDescriptor[];
  readonly oneofDecl: readonly Element[];
  readonly extensionRange: readonly RangeDescriptor[];
  readonly reservedRange: readonly RangeDescriptor[];
  readonly reservedName: readonly string[];
}

export interface FileDescriptor extends Element {
  readonly package?: string;
  readonly syntax?: string;
  readonly edition?: string | number;
  readonly dependency: readonly string[];
  readonly messageType: readonly MessageDescriptor[];
  readonly enumType: readonly EnumDescriptor[];
  readonly extension: readonly FieldDescriptor[];
}

export const COMPILE_AGAIN =
  "Make it with `buf build --as-file-descriptor-set -o set.binpb` or `protoc --include_imports -o set.binpb`, or give the .proto as `file`.";

export function tooDeep(place: string): LaserDataError {
  return failure(
    "schema/too-large",
    "",
    `${place} nests deeper than LaserData's limit of ${MAX_SCHEMA_DEPTH} levels.`,
    "Declare the inner messages at the top level, and refer to them by name.",
  );
}

function notADescriptorSet(cause: string): LaserDataError {
  return failure(
    "schema/invalid",
    "",
    `The descriptor set is not a binary FileDescriptorSet: ${cause}.`,
    COMPILE_AGAIN,
  );
}

export function readDescriptorSet(bytes: Uint8Array): readonly FileDescriptor[] {
  checkSchemaSize(bytes.length);
  let files: readonly FileDescriptor[];
  try {
    files = FileDescriptorSet.toObject(FileDescriptorSet.decode(bytes), { enums: String, arrays: true })
      .file as FileDescriptor[];
  } catch (error) {
    const cause = (error as Error).message;
    throw /depth/.test(cause) ? tooDeep("The descriptor set") : notADescriptorSet(cause);
  }
  if (files.length === 0) throw notADescriptorSet("it holds no file");
  return files;
}

export function writeDescriptorSet(files: readonly FileDescriptor[]): Uint8Array {
  return new Uint8Array(FileDescriptorSet.encode(FileDescriptorSet.fromObject({ file: files })).finish());
}
