import { failure } from "../../findings";
import { MAX_SCHEMA_DEPTH } from "../json-text";
import {
  COMPILE_AGAIN,
  tooDeep,
  type EnumDescriptor,
  type Features,
  type FieldDescriptor,
  type FileDescriptor,
  type MessageDescriptor,
} from "./descriptor";

/** A descriptor with its place in the set. */
export interface Declared<Descriptor> {
  readonly name: string;
  readonly descriptor: Descriptor;
  readonly file: FileDescriptor;
  /** Its own features over the inherited ones. proto2 and proto3 count as two fixed sets of features. */
  readonly features: Features;
}

/** Everything that a descriptor set declares, by full name. */
export interface Declarations {
  readonly files: readonly FileDescriptor[];
  readonly messages: ReadonlyMap<string, Declared<MessageDescriptor>>;
  readonly enums: ReadonlyMap<string, Declared<EnumDescriptor>>;
  /** By the full name of the message that they extend. */
  readonly extensions: ReadonlyMap<string, readonly Declared<FieldDescriptor>[]>;
}

const SYNTAXES = new Map<string, Features>([
  ["proto2", { enumType: "CLOSED", repeatedFieldEncoding: "EXPANDED", utf8Validation: "NONE" }],
  ["proto3", { fieldPresence: "IMPLICIT" }],
  ["editions", {}],
]);

export const qualify = (scope: string | undefined, name = ""): string => (scope ? `${scope}.${name}` : name);
export const scopeOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf(".")));
export const shortName = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

export function syntaxOf(file: FileDescriptor): string {
  if (file.syntax === "editions") return `edition ${String(file.edition).replace("EDITION_", "")}`;
  return file.syntax || "proto2";
}

export function declare<Descriptor extends FieldDescriptor>(
  descriptor: Descriptor,
  within: Omit<Declared<unknown>, "descriptor">,
): Declared<Descriptor> {
  const own = descriptor.options?.features;
  const features = own ? { ...within.features, ...own } : within.features;
  return { name: qualify(within.name, descriptor.name), descriptor, file: within.file, features };
}

/** The full name that a reference means: a compiler writes `.a.B`, and other tools leave it relative to its scope. */
export function resolveName(set: Pick<Declarations, "messages" | "enums">, from: string, reference: string): string {
  if (reference.startsWith(".")) return reference.slice(1);
  for (let scope = scopeOf(from); scope; scope = scopeOf(scope)) {
    const name = qualify(scope, reference);
    if (set.messages.has(name) || set.enums.has(name)) return name;
  }
  return reference;
}

export function listDeclarations(given: readonly FileDescriptor[]): Declarations {
  // Descriptor sets can be joined by concatenation, which repeats their common imports.
  const files = [...new Map(given.map((file) => [file.name, file])).values()];
  const messages = new Map<string, Declared<MessageDescriptor>>();
  const enums = new Map<string, Declared<EnumDescriptor>>();
  const extending: Declared<FieldDescriptor>[] = [];

  function add<Descriptor>(table: Map<string, Declared<Descriptor>>, item: Declared<Descriptor>): void {
    if (messages.has(item.name) || enums.has(item.name)) {
      throw failure("schema/invalid", "", `The descriptor set declares ${item.name} twice.`, COMPILE_AGAIN);
    }
    table.set(item.name, item);
  }

  function visit(scope: Declared<FileDescriptor | MessageDescriptor>, depth: number): void {
    if (depth > MAX_SCHEMA_DEPTH) throw tooDeep("The descriptor set");
    const { descriptor } = scope;
    for (const item of descriptor.enumType) add(enums, declare(item, scope));
    for (const item of descriptor.extension) extending.push(declare(item, scope));
    for (const item of "nestedType" in descriptor ? descriptor.nestedType : descriptor.messageType) {
      const message = declare(item, scope);
      add(messages, message);
      visit(message, depth + 1);
    }
  }

  for (const file of files) {
    const defaults = SYNTAXES.get(file.syntax || "proto2");
    if (!defaults) {
      throw failure("schema/invalid", "", `${file.name} has the unknown syntax "${file.syntax}".`, COMPILE_AGAIN);
    }
    visit(
      { name: file.package ?? "", descriptor: file, file, features: { ...defaults, ...file.options?.features } },
      0,
    );
  }

  const extensions = new Map<string, Declared<FieldDescriptor>[]>();
  for (const item of extending) {
    const extended = resolveName({ messages, enums }, item.name, item.descriptor.extendee ?? "");
    if (!extensions.get(extended)?.push(item)) extensions.set(extended, [item]);
  }
  return { files, messages, enums, extensions };
}
