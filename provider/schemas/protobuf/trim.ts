import { qualify, type Declarations, type Declared } from "./declarations";
import type { Element, EnumDescriptor, FieldDescriptor, FileDescriptor, MessageDescriptor } from "./descriptor";
import { buildModel, type Field, type Model } from "./model";

const EMPTY = { field: [], oneofDecl: [], extensionRange: [], reservedRange: [], reservedName: [] };

/** What a decoder may need. An Any names its content by URL, and LaserData looks that up in the same descriptor set. */
export function decodable(set: Declarations, root: Declared<MessageDescriptor>): Model {
  const model = buildModel(set, [root]);
  if (!model.messages.has("google.protobuf.Any")) return model;
  const others = [...set.messages.values()].filter(({ file }) => file.name !== "google/protobuf/descriptor.proto");
  return buildModel(set, [root, ...others]);
}

/** Without the options that only steer code generators. Custom options were already dropped in reading. */
function plain<Descriptor extends Element>(descriptor: Descriptor): Descriptor {
  const { features, deprecated, packed, mapEntry, allowAlias, messageSetWireFormat } = descriptor.options ?? {};
  const debugRedact = descriptor.options?.debugRedact || undefined;
  const options = { features, deprecated, debugRedact, packed, mapEntry, allowAlias, messageSetWireFormat };
  return { ...descriptor, options: Object.values(options).some((value) => value !== undefined) ? options : undefined };
}

function importsFirst(files: readonly FileDescriptor[]): FileDescriptor[] {
  const waiting = new Map(files.map((file) => [file.name, file]));
  const ordered: FileDescriptor[] = [];
  function place(name: string | undefined): void {
    const file = waiting.get(name);
    if (!file) return;
    waiting.delete(name);
    file.dependency.forEach(place);
    ordered.push(file);
  }
  [...waiting.keys()].sort().forEach(place);
  return ordered;
}

/** The set's files cut down to the model's types: no comments, services, unused types or unused imports. */
export function trim(set: Declarations, model: Model): FileDescriptor[] {
  const imports = new Map(set.files.map((file) => [file, new Set<string>()]));
  const used = new Set<FieldDescriptor>();
  const needs = ({ declared }: Field, { file }: Declared<unknown>): void => {
    if (file !== declared.file) imports.get(declared.file)?.add(file.name ?? "");
  };
  for (const message of model.messages.values()) {
    for (const field of message.fields.values()) {
      used.add(field.declared.descriptor);
      needs(field, message.declared);
      if ("message" in field.type) needs(field, field.type.message.declared);
      if ("enum" in field.type) needs(field, field.type.enum.declared);
    }
  }

  function contents(
    scope: string | undefined,
    { enumType, extension }: FileDescriptor | MessageDescriptor,
    messages: readonly MessageDescriptor[],
  ): { enumType: EnumDescriptor[]; extension: FieldDescriptor[]; messages: MessageDescriptor[] } {
    return {
      enumType: enumType
        .filter((item) => model.enums.has(qualify(scope, item.name)))
        .map((item) => ({ ...plain(item), value: item.value.map(plain) })),
      extension: extension.filter((item) => used.has(item)).map(plain),
      messages: messages.flatMap((item) => trimMessage(qualify(scope, item.name), item)),
    };
  }

  function trimMessage(name: string, descriptor: MessageDescriptor): MessageDescriptor[] {
    const { messages: nestedType, enumType, extension } = contents(name, descriptor, descriptor.nestedType);
    const inner = { nestedType, enumType, extension };
    if (model.messages.has(name)) {
      const field = descriptor.field.map(plain);
      const oneofDecl = descriptor.oneofDecl.map(plain);
      const extensionRange = descriptor.extensionRange.map(({ start, end }) => ({ start, end }));
      return [{ ...plain(descriptor), ...inner, field, oneofDecl, extensionRange }];
    }
    if (nestedType.length + enumType.length + extension.length === 0) return [];
    // A message that is not reached stays as an empty shell where it gives its name to one that is.
    const shell = plain({ name: descriptor.name, options: { features: descriptor.options?.features } });
    return [{ ...shell, ...EMPTY, ...inner }];
  }

  const files = set.files.flatMap((file): FileDescriptor[] => {
    const { messages: messageType, enumType, extension } = contents(file.package, file, file.messageType);
    if (messageType.length + enumType.length + extension.length === 0) return [];
    const { name, syntax, edition, options } = plain(file);
    const dependency = [...(imports.get(file) ?? [])].sort();
    return [{ name, package: file.package, syntax, edition, options, dependency, messageType, enumType, extension }];
  });
  return importsFirst(files);
}
