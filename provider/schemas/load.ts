import { readFile, stat } from "node:fs/promises";
import { extname, resolve } from "node:path";
import { failure, LaserDataError, type Finding } from "../findings";
import type { SchemaSource } from "../wire";
import { compileSchema } from "./compile";
import { checkSchemaSize, isSchemaArray, isSchemaObject, parseSchemaText, type SchemaJson } from "./json-text";
import type { CompiledSchema, SchemaDeclaration } from "./types";

type ProtobufDeclaration = NonNullable<SchemaDeclaration["protobuf"]>;

export interface LoadOptions {
  /** Lets through Protobuf editions, which LaserData cannot register, for a comparison that registers nothing. */
  readonly editions?: boolean;
}

const DESCRIPTOR_SETS = [".binpb", ".pb", ".desc", ".dsc", ".protoset", ".fds", ".bin"];
const AVRO_ONLY_TYPES = ["record", "enum", "fixed", "map", "int", "long", "float", "double", "bytes"];
const READ_FAILURES = new Map([
  ["ENOENT", "there is no such file"],
  ["ENOTDIR", "there is no such file"],
  ["EISDIR", "it is a folder"],
  ["EACCES", "permission is denied"],
]);

/** Whether a `.json` file is Avro, by what no JSON Schema can say. */
function isAvro(document: SchemaJson | undefined): boolean {
  if (!isSchemaObject(document)) return typeof document === "string" || isSchemaArray(document);
  const { $schema, type, items, properties, fields } = document;
  if ($schema !== undefined || properties !== undefined) return false;
  if (isSchemaArray(fields) && document.name !== undefined) return true;
  if (type === "array") return !isSchemaArray(items) && isAvro(items);
  return typeof type === "string" && AVRO_ONLY_TYPES.includes(type);
}

async function readText(file: string): Promise<string> {
  try {
    checkSchemaSize((await stat(file)).size);
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
  } catch (error) {
    if (error instanceof LaserDataError) throw error;
    const { code = "", message } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw failure("schema/unreadable", "", "The file is not UTF-8 text.", "Save it as UTF-8.");
    }
    const cause = `The file cannot be read: ${READ_FAILURES.get(code) ?? message}.`;
    throw failure("schema/unreadable", "", cause, `Check the path, which is taken to mean ${resolve(file)}.`);
  }
}

const TEXT_FILES = new Map<string, (text: string) => SchemaSource | Promise<SchemaSource>>([
  [".avsc", (schema) => ({ kind: "avro", schema })],
  [".json", (schema) => ({ kind: isAvro(parseSchemaText(schema)) ? "avro" : "json_schema", schema })],
  [".yaml", fromYaml],
  [".yml", fromYaml],
]);

async function fromYaml(text: string): Promise<SchemaSource> {
  const { sourceFromYaml } = await import("./json-schema/index.js");
  // YAML counts a lone CR as a line end, and the parser does not.
  return sourceFromYaml(text.replace(/\r\n?/g, "\n"));
}

async function fromProtobuf(declaration: ProtobufDeclaration, options: LoadOptions): Promise<CompiledSchema> {
  const { loadProtobuf } = await import("./protobuf/index.js");
  return compileSchema(await loadProtobuf(declaration, options));
}

async function amending<T>(amend: (item: Finding) => Finding, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof LaserDataError ? new LaserDataError(error.findings.map(amend)) : error;
  }
}

async function fromFile(
  file: string,
  protobuf: ProtobufDeclaration | undefined,
  options: LoadOptions,
): Promise<CompiledSchema> {
  const extension = extname(file).toLowerCase();
  if (extension === ".proto") return fromProtobuf({ ...protobuf, file }, options);
  if (DESCRIPTOR_SETS.includes(extension)) return fromProtobuf({ ...protobuf, descriptorSet: file }, options);
  const sourceOf = TEXT_FILES.get(extension);
  if (!sourceOf) {
    throw failure(
      "schema/unreadable",
      "",
      `The format of ${file} cannot be told from its extension.`,
      "Use .avsc for Avro; .json, .yaml or .yml for JSON Schema; .proto, or .binpb for a descriptor set, for Protobuf.",
    );
  }
  return amending(
    (item) => ({ ...item, message: `${file}: ${item.message}` }),
    async () => compileSchema(await sourceOf(await readText(file))),
  );
}

/** Reads and compiles what a program declares. A failure's path is the input at fault. */
export async function loadSchema(
  { avro, jsonSchema, file, protobuf }: SchemaDeclaration,
  options: LoadOptions = {},
): Promise<CompiledSchema> {
  const loaders = new Map<string, () => Promise<CompiledSchema>>();
  if (avro !== undefined) loaders.set("avro", () => compileSchema({ kind: "avro", schema: avro }));
  if (jsonSchema !== undefined) {
    loaders.set("jsonSchema", () => compileSchema({ kind: "json_schema", schema: jsonSchema }));
  }
  if (file !== undefined) loaders.set("file", () => fromFile(file, protobuf, options));
  if (protobuf && (file === undefined || protobuf.file !== undefined || protobuf.descriptorSet !== undefined)) {
    loaders.set("protobuf", () => fromProtobuf(protobuf, options));
  }
  const [only, ...others] = loaders;
  if (!only || others.length > 0) {
    const message = only ? `The schema is given as ${[...loaders.keys()].join(" and as ")}.` : "No schema is given.";
    throw failure("schema/invalid", "", message, "Set exactly one of avro, jsonSchema, protobuf and file.");
  }
  const [input, load] = only;
  return amending((item) => ({ ...item, path: item.path || input }), load);
}
