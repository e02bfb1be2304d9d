import { sha256 } from "../json-text";
import { qualify } from "./declarations";
import { typeName, type Enum, type Field, type Message, type Model } from "./model";

// Fingerprints are stored in users' state: what these functions write must never change.

function fieldMeaning(field: Field): unknown[] {
  const { number, name, key, label, type, oneof, packed } = field;
  const unchecked = type.kind === "string" && field.declared.features.utf8Validation === "NONE";
  return [number, name, key, label, type.kind, typeName(type), oneof ?? "", packed, field.default, unchecked];
}

function messageMeaning(message: Message): unknown[] {
  const { name, syntax, reserved, reservedNames, extensionRanges } = message;
  const { mapEntry = false, messageSetWireFormat = false } = message.declared.descriptor.options ?? {};
  const fields = [...message.fields.values()].sort((a, b) => a.number - b.number).map(fieldMeaning);
  return [name, syntax, mapEntry, messageSetWireFormat, fields, reserved, reservedNames, extensionRanges];
}

function enumMeaning({ name, closed, values, reserved, reservedNames }: Enum): unknown[] {
  // Of several names for one number, only the first shows in a record.
  const symbols = [...values]
    .sort(([a], [b]) => a - b)
    .map(([number, [first, ...rest]]) => [number, first, ...rest.sort()]);
  return [name, closed, symbols, reserved, reservedNames];
}

function byName<Type extends Message | Enum>(types: ReadonlyMap<string, Type>): Type[] {
  return [...types.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function fingerprint(root: Message, { messages, enums }: Model): string {
  const meaning = ["protobuf", root.name, byName(messages).map(messageMeaning), byName(enums).map(enumMeaning)];
  return sha256(JSON.stringify(meaning));
}

/** What each type says, by name. */
export function meanings({ messages, enums }: Model): Map<string, string> {
  const all = [...[...messages.values()].map(messageMeaning), ...[...enums.values()].map(enumMeaning)];
  return new Map(all.map((meaning) => [String(meaning[0]), JSON.stringify(meaning)]));
}

/** Comments are not registered, so the only documentation in a descriptor is what it marks as deprecated. */
export function documentation({ messages, enums }: Model): string {
  const marked = [...messages.values(), ...enums.values()].flatMap(({ name, declared: { descriptor } }) => {
    const members = ("field" in descriptor ? descriptor.field : descriptor.value)
      .filter((member) => member.options?.deprecated)
      .map((member) => qualify(name, member.name));
    return descriptor.options?.deprecated ? [name, ...members] : members;
  });
  return marked.length === 0 ? "" : sha256(marked.sort().join("\n")).slice(0, 16);
}
