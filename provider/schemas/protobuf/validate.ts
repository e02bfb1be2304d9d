import { nearest } from "../../findings";
import { pointerOf } from "../pointer";
import type { Json } from "../types";
import { mapEntry, type Enum, type Field, type FieldType, type Message, type Model } from "./model";
import { MAX_RECORD_DEPTH } from "./payload";
import { scalars, type Scalar } from "./scalars";
import { contentName, NULL_VALUE, wellKnown, type WellKnown } from "./well-known";

export interface Problem {
  readonly path: string;
  readonly message: string;
}

type JsonObject = { readonly [key: string]: Json };

const TEXT_FORMS: Partial<Record<WellKnown, readonly [RegExp, string]>> = {
  timestamp: [
    /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/,
    'a timestamp such as "2026-01-31T09:30:00Z"',
  ],
  duration: [/^-?\d{1,12}(\.\d{1,9})?s$/, 'a duration such as "1.5s"'],
  fieldMask: [/^[^_]*$/, 'camelCase paths such as "user.displayName,photo"'],
};

const isObject = (value: Json): value is JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function describe(value: Json): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "an array" : "an object";
  return typeof value === "string" ? JSON.stringify(value.slice(0, 40)) : String(value);
}

function fitsInteger(value: Json, [least, most]: readonly [bigint, bigint], quoted: boolean): boolean {
  const whole =
    typeof value === "string"
      ? quoted && /^-?\d{1,20}$/.test(value)
      : typeof value === "bigint" || Number.isInteger(value);
  return whole && BigInt(value as string) >= least && BigInt(value as string) <= most;
}

/** What was expected, if the value is not it. */
function scalarFault(type: Scalar, value: Json, isKey = false): string | undefined {
  const { json, range } = scalars[type];
  if (type === "bool") {
    return (isKey ? value === "true" || value === "false" : typeof value === "boolean") ? undefined : "true or false";
  }
  if (range) {
    return fitsInteger(value, range, isKey || json === "string")
      ? undefined
      : `an integer from ${range[0]} to ${range[1]} (${type})`;
  }
  if (json === "number") {
    if (value === "NaN" || value === "Infinity" || value === "-Infinity") return;
    const numeric = typeof value === "number" || typeof value === "bigint";
    return numeric && (type === "double" || Number.isFinite(Math.fround(Number(value)))) ? undefined : `a ${type}`;
  }
  if (type === "string") return typeof value === "string" ? undefined : "a string";
  const base64 =
    typeof value === "string" && /^[\w+/-]*={0,2}$/.test(value) && value.replace(/=/g, "").length % 4 !== 1;
  return base64 ? undefined : "bytes in base64";
}

function enumFault({ name, numbers, values, closed }: Enum, value: Json): string | undefined {
  if (name === NULL_VALUE) return value === null ? undefined : "null";
  if (typeof value === "string" && numbers.has(value)) return;
  if (typeof value === "number" && (closed ? values.has(value) : !scalarFault("int32", value))) return;
  const meant = typeof value === "string" ? nearest(value, numbers.keys()) : undefined;
  return `a value of ${name} such as ${meant ?? [...numbers.keys()][0]}`;
}

/** Checks a sample that is written as the decoded record. A 64-bit integer may also be a number, and an unset field null. */
export function validateRecord(root: Message, sample: Json, model: () => Model): Problem[] {
  const problems: Problem[] = [];
  let depth = 0;

  function expect(wanted: string | undefined, value: Json, path: string): void {
    if (wanted) problems.push({ path, message: `expected ${wanted}, got ${describe(value)}` });
  }

  function checkType(type: FieldType, value: Json, path: string): void {
    if ("message" in type) checkMessage(type.message, value, path);
    else expect(type.kind === "enum" ? enumFault(type.enum, value) : scalarFault(type.kind, value), value, path);
  }

  function checkField(field: Field, value: Json, path: string): void {
    const entry = mapEntry(field);
    if (entry) {
      if (!isObject(value)) return expect("an object", value, path);
      for (const [key, item] of Object.entries(value)) {
        const fault = scalarFault(entry.key.type.kind as Scalar, key, true);
        expect(fault && `a key that is ${fault}`, key, path + pointerOf([key]));
        checkType(entry.value.type, item, path + pointerOf([key]));
      }
    } else if (field.label !== "repeated") checkType(field.type, value, path);
    else if (!Array.isArray(value)) expect("an array", value, path);
    else (value as readonly Json[]).forEach((item, index) => checkType(field.type, item, `${path}/${index}`));
  }

  function checkAny({ "@type": url = null, ...rest }: JsonObject, path: string): void {
    const content = typeof url === "string" ? model().messages.get(contentName(url)) : undefined;
    if (!content) return expect("the type URL of a message in this schema", url, `${path}/@type`);
    if (wellKnown(content)) checkMessage(content, rest.value ?? null, `${path}/value`);
    else checkMessage(content, rest, path);
  }

  function checkFields(message: Message, value: JsonObject, path: string): void {
    const chosen = new Map<string, string>();
    for (const [key, item] of Object.entries(value)) {
      const field = message.byKey.get(key);
      const at = path + pointerOf([key]);
      if (!field) {
        const named = [...message.fields.values()].find(({ name }) => name === key);
        const meant = nearest(key, message.byKey.keys());
        const hint = named ? `: a decoded record calls it ${named.key}` : meant ? `; did you mean ${meant}?` : "";
        problems.push({ path: at, message: `${message.name} has no key ${key}${hint}` });
      } else if (item !== null) {
        const rival = field.oneof && chosen.get(field.oneof);
        if (rival)
          problems.push({ path: at, message: `${rival} and ${key} are both set, in the oneof ${field.oneof}` });
        if (field.oneof) chosen.set(field.oneof, key);
        checkField(field, item, at);
      }
    }
    for (const { key, label } of message.fields.values()) {
      if (label !== "required" || (Object.hasOwn(value, key) && value[key] !== null)) continue;
      problems.push({ path: path + pointerOf([key]), message: `the required field ${key} is missing` });
    }
  }

  function checkMessage(message: Message, value: Json, path: string): void {
    const form = wellKnown(message);
    const text = form && TEXT_FORMS[form];
    const wrapped = message.fields.get(1);
    if (form === "value") return;
    if (text) return expect(typeof value === "string" && text[0].test(value) ? undefined : text[1], value, path);
    if (form === "wrapper" && wrapped) return checkField(wrapped, value, path);
    if (!isObject(value)) return expect(`an object (${message.name})`, value, path);
    if (depth > MAX_RECORD_DEPTH) return expect(`at most ${MAX_RECORD_DEPTH} levels of messages`, value, path);
    depth++;
    if (form === "any") checkAny(value, path);
    else checkFields(message, value, path);
    depth--;
  }

  checkMessage(root, sample, "");
  return problems;
}
