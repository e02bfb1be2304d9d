import { failure } from "../../provider/findings";
import { pointerOf } from "../../provider/schemas/pointer";
import type { StreamDefinition } from "./definition";
import { describeIssues } from "./value-type";

/** In base64, and with its headers, it still fits in one of Iggy's requests. */
export const MAX_VALUE_BYTES = 1_400_000;
/** LaserData's JSON parser stops here. */
const MAX_DEPTH = 127;
const SHOWN_STEPS = 8;
const LONE_SURROGATE = /\p{Surrogate}/u;

interface Flaw {
  readonly what: string;
  readonly steps: string[];
}

const flaw = (what: string): Flaw => ({ what, steps: [] });

/** The first part that JSON.stringify would change. An undefined property is only noted: it may be an optional one. */
function flawIn(value: unknown, depth: number, seen: { omitted: boolean }): Flaw | undefined {
  if (typeof value === "string") return LONE_SURROGATE.test(value) ? flaw("text that is not valid Unicode") : undefined;
  if (typeof value === "number") return Number.isFinite(value) ? undefined : flaw(String(value));
  if (typeof value === "boolean" || value === null) return undefined;
  if (typeof value !== "object") return flaw(value === undefined ? "undefined" : `a ${typeof value}`);
  if (depth >= MAX_DEPTH) return flaw(`a cycle, or more than ${MAX_DEPTH} levels`);
  const list = Array.isArray(value);
  const prototype: unknown = Object.getPrototypeOf(value);
  if (!list && prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    return flaw(`an instance of ${value.constructor?.name}`);
  }
  for (const key of list ? value.keys() : Object.keys(value)) {
    const item = (value as Record<string | number, unknown>)[key];
    if (item === undefined && !list) {
      seen.omitted = true;
      continue;
    }
    const found = flawIn(key, depth, seen) ?? flawIn(item, depth + 1, seen);
    if (found) return { what: found.what, steps: [String(key), ...found.steps] };
  }
  return undefined;
}

function parse<Value>(
  { name, valueType }: StreamDefinition<Value, unknown>,
  value: unknown,
  subject = "The value",
  remedy = "Correct the value.",
): Value {
  let result;
  try {
    result = valueType.safeParse(value);
  } catch (error) {
    const message = `The value could not be checked against the type of "${name}": ${String(error)}.`;
    const advice = "Write values without cycles, and keep the type's refinements synchronous.";
    throw Object.assign(failure("client/invalid-value", "", message, advice), { cause: error });
  }
  if (result.success) return result.data;
  const message = `${subject} is not of the type of "${name}": ${describeIssues(result.error.issues)}.`;
  throw Object.assign(failure("client/invalid-value", "", message, remedy), { cause: result.error });
}

/** The payload of a value as its type parses it: defaults are filled in, and undeclared keys left out. */
export function encodeValue(definition: StreamDefinition, value: unknown): Buffer {
  const parsed = parse(definition, value);
  const seen = { omitted: false };
  const found = flawIn(parsed, 0, seen);
  if (found) {
    const message = `The value for "${definition.name}" holds ${found.what}, which does not survive as JSON.`;
    const remedy = "Use only strings, finite numbers, booleans, null, arrays and plain objects.";
    throw failure("client/unserialisable", pointerOf(found.steps.slice(0, SHOWN_STEPS)), message, remedy);
  }
  const text = JSON.stringify(parsed);
  // A pipe or a default can give what the type itself refuses, and then neither read nor the deployment would take it.
  const remedy = "Correct the value, or make the type accept what its defaults and pipes give.";
  parse(definition, seen.omitted ? JSON.parse(text) : parsed, "The value as it would be stored", remedy);
  const payload = Buffer.from(text);
  if (payload.length <= MAX_VALUE_BYTES) return payload;
  const message = `The value for "${definition.name}" is ${payload.length} bytes as JSON, and the limit is ${MAX_VALUE_BYTES}.`;
  throw failure("client/unserialisable", "", message, "Split it, or store it elsewhere and write a reference.");
}

const utf8 = new TextDecoder("utf-8", { fatal: true });

export function decodeValue<Value>(
  { valueType }: StreamDefinition<Value, unknown>,
  payload: Uint8Array,
): { readonly value: Value } | { readonly problem: string } {
  try {
    const result = valueType.safeParse(JSON.parse(utf8.decode(payload)));
    return result.success ? { value: result.data } : { problem: describeIssues(result.error.issues) };
  } catch (error) {
    // The parser's own message quotes the payload, and this one may end up in a log.
    return { problem: error instanceof SyntaxError ? "it is not JSON" : String(error) };
  }
}
