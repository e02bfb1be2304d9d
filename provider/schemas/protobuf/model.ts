import { failure, type LaserDataError } from "../../findings";
import { declare, resolveName, syntaxOf, type Declarations, type Declared } from "./declarations";
import {
  COMPILE_AGAIN,
  type EnumDescriptor,
  type FieldDescriptor,
  type MessageDescriptor,
  type RangeDescriptor,
} from "./descriptor";
import { canonicalDefault, DELIMITED, GROUP_START, isScalar, scalars, VARINT, type Scalar } from "./scalars";

/** Both ends included. */
export type Range = readonly [number, number];

export interface Reserving {
  readonly name: string;
  /** Sorted and merged. */
  readonly reserved: readonly Range[];
  readonly reservedNames: readonly string[];
}

export interface Enum extends Reserving {
  /** Each number's names, as declared: the first is the one that decoding gives. */
  readonly values: ReadonlyMap<number, readonly string[]>;
  readonly numbers: ReadonlyMap<string, number>;
  readonly closed: boolean;
  readonly declared: Declared<EnumDescriptor>;
}

export interface Message extends Reserving {
  /** By number, extensions included. */
  readonly fields: ReadonlyMap<number, Field>;
  readonly byKey: ReadonlyMap<string, Field>;
  readonly extensionRanges: readonly Range[];
  readonly syntax: string;
  readonly declared: Declared<MessageDescriptor>;
}

export type FieldType =
  | { readonly kind: Scalar }
  | { readonly kind: "enum"; readonly enum: Enum }
  | { readonly kind: "message" | "group"; readonly message: Message };

export interface Field {
  readonly name: string;
  /** Its key in the decoded record. */
  readonly key: string;
  readonly number: number;
  /** `implicit` has no presence: its zero and its absence are the same. */
  readonly label: "implicit" | "optional" | "required" | "repeated";
  readonly type: FieldType;
  readonly oneof: string | undefined;
  readonly packed: boolean;
  /** "" for the type's zero; an enum's is a number. */
  readonly default: string;
  readonly extension: boolean;
  readonly declared: Declared<FieldDescriptor>;
}

/** Some messages and every type that they reach. */
export interface Model {
  readonly messages: ReadonlyMap<string, Message>;
  readonly enums: ReadonlyMap<string, Enum>;
}

const MAX_FIELD_NUMBER = 2 ** 29 - 1;

const malformed = (cause: string): LaserDataError => failure("schema/invalid", "", cause, COMPILE_AGAIN);

export function wireTypeOf(type: FieldType): number {
  if ("message" in type) return type.kind === "group" ? GROUP_START : DELIMITED;
  return type.kind === "enum" ? VARINT : scalars[type.kind].wireType;
}

export function isPackable(type: FieldType): boolean {
  return wireTypeOf(type) !== DELIMITED && type.kind !== "group";
}

export function typeName(type: FieldType): string {
  return "message" in type ? type.message.name : type.kind === "enum" ? type.enum.name : type.kind;
}

/** The key and the value of a map field. */
export function mapEntry({ type, label }: Field): { key: Field; value: Field } | undefined {
  if (label !== "repeated" || !("message" in type) || !type.message.declared.descriptor.options?.mapEntry) return;
  const [key, value] = [type.message.fields.get(1), type.message.fields.get(2)];
  return key && value && { key, value };
}

function mergeRanges(ranges: readonly RangeDescriptor[], ends: "inclusive" | "exclusive"): Range[] {
  const merged: [number, number][] = [];
  for (const { start = 0, end = 0 } of ranges.toSorted((a, b) => (a.start ?? 0) - (b.start ?? 0))) {
    const last = ends === "inclusive" ? end : end - 1;
    const open = merged.at(-1);
    if (open && start <= open[1] + 1) open[1] = Math.max(open[1], last);
    else merged.push([start, last]);
  }
  return merged;
}

function buildEnum(declared: Declared<EnumDescriptor>): Enum {
  const { name, descriptor, features } = declared;
  if (descriptor.value.length === 0) throw malformed(`The enum ${name} has no value.`);
  const numbers = new Map(descriptor.value.map((value) => [value.name ?? "", value.number ?? 0]));
  const values = new Map<number, string[]>();
  for (const [symbol, number] of numbers) if (!values.get(number)?.push(symbol)) values.set(number, [symbol]);
  const closed = features.enumType === "CLOSED";
  if (!closed && descriptor.value[0]?.number) throw malformed(`The first value of the open enum ${name} is not 0.`);
  const reserved = mergeRanges(descriptor.reservedRange, "inclusive");
  return { name, values, numbers, closed, reserved, reservedNames: descriptor.reservedName.toSorted(), declared };
}

function labelOf({ descriptor, features }: Declared<FieldDescriptor>, type: FieldType): Field["label"] {
  if (descriptor.label === "LABEL_REPEATED") return "repeated";
  if (descriptor.label === "LABEL_REQUIRED" || features.fieldPresence === "LEGACY_REQUIRED") return "required";
  const tracked =
    "message" in type || descriptor.oneofIndex !== undefined || descriptor.proto3Optional || descriptor.extendee;
  return features.fieldPresence === "IMPLICIT" && !tracked ? "implicit" : "optional";
}

function defaultOf({ name, descriptor }: Declared<FieldDescriptor>, type: FieldType): string {
  if ("message" in type || descriptor.label === "LABEL_REPEATED") return "";
  if (type.kind !== "enum") return canonicalDefault(type.kind, descriptor.defaultValue ?? "");
  const number = type.enum.numbers.get(descriptor.defaultValue ?? type.enum.declared.descriptor.value[0]?.name ?? "");
  if (number === undefined) throw malformed(`The default of ${name} is no value of ${type.enum.name}.`);
  return number === 0 ? "" : String(number);
}

function buildField(declared: Declared<FieldDescriptor>, type: FieldType, owner: Message): Field {
  const { name = "", number = 0, jsonName, oneofIndex, proto3Optional, extendee, options } = declared.descriptor;
  if (number < 1 || number > MAX_FIELD_NUMBER) throw malformed(`${declared.name} has the invalid number ${number}.`);
  const oneof = oneofIndex === undefined ? undefined : owner.declared.descriptor.oneofDecl[oneofIndex];
  if (oneofIndex !== undefined && !oneof) throw malformed(`${declared.name} is in a oneof that is not declared.`);
  const label = labelOf(declared, type);
  const packed = options?.packed ?? declared.features.repeatedFieldEncoding !== "EXPANDED";
  const camelCase = (): string => name.replace(/_+(.?)/g, (_, next: string) => next.toUpperCase());
  return {
    name: extendee ? declared.name : name,
    key: extendee ? `[${declared.name}]` : (jsonName ?? camelCase()),
    number,
    label,
    type,
    oneof: proto3Optional ? undefined : oneof?.name,
    packed: packed && label === "repeated" && isPackable(type),
    default: defaultOf(declared, type),
    extension: Boolean(extendee),
    declared,
  };
}

/** Links the types that `roots` reach, and refuses what LaserData's descriptor pool would. It does not recurse. */
export function buildModel(set: Declarations, roots: readonly Declared<MessageDescriptor>[]): Model {
  const messages = new Map<string, Message & { fields: Map<number, Field>; byKey: Map<string, Field> }>();
  const enums = new Map<string, Enum>();

  function reach(declared: Declared<MessageDescriptor>): Message {
    const { name, descriptor, file } = declared;
    const message = messages.get(name) ?? {
      name,
      fields: new Map<number, Field>(),
      byKey: new Map<string, Field>(),
      reserved: mergeRanges(descriptor.reservedRange, "exclusive"),
      reservedNames: descriptor.reservedName.toSorted(),
      extensionRanges: mergeRanges(descriptor.extensionRange, "exclusive"),
      syntax: syntaxOf(file),
      declared,
    };
    messages.set(name, message);
    return message;
  }

  function typeOf({ name, descriptor, features }: Declared<FieldDescriptor>, owner: Message): FieldType {
    const kind = String(descriptor.type).replace("TYPE_", "").toLowerCase();
    if (!descriptor.typeName && isScalar(kind)) return { kind };
    const target = resolveName(set, name, descriptor.typeName ?? kind);
    const message = set.messages.get(target);
    if (message) {
      const inMap = message.descriptor.options?.mapEntry || owner.declared.descriptor.options?.mapEntry;
      const delimited = kind === "group" || (features.messageEncoding === "DELIMITED" && !inMap);
      return { kind: delimited ? "group" : "message", message: reach(message) };
    }
    const declared = set.enums.get(target);
    if (!declared)
      throw malformed(`${name} has the type ${target}, which the descriptor set lacks: its imports are missing.`);
    const found = enums.get(target) ?? buildEnum(declared);
    enums.set(target, found);
    return { kind: "enum", enum: found };
  }

  roots.forEach(reach);
  // A Map's iterator also visits what is added on the way.
  for (const message of messages.values()) {
    const { descriptor } = message.declared;
    const own = descriptor.field.map((field) => declare(field, message.declared));
    for (const declared of [...own, ...(set.extensions.get(message.name) ?? [])]) {
      const field = buildField(declared, typeOf(declared, message), message);
      if (message.fields.has(field.number)) throw malformed(`${message.name} uses the number ${field.number} twice.`);
      const rival = message.byKey.get(field.key);
      if (rival) {
        const cause = `${rival.name} and ${field.name} of ${message.name} share the JSON name ${field.key}, which LaserData refuses.`;
        throw failure("schema/invalid", "", cause, "Rename one, or give it a json_name.");
      }
      message.fields.set(field.number, field);
      message.byKey.set(field.key, field);
    }
    if (descriptor.options?.mapEntry && !(message.fields.has(1) && message.fields.has(2))) {
      throw malformed(`The map entry ${message.name} lacks its key or its value.`);
    }
  }
  return { messages, enums };
}
