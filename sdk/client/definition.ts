import { inspect } from "node:util";
import { failure, type LaserDataError } from "../../provider/findings";
import { nameProblem } from "../../provider/iggy/names";
import type { Source } from "../../provider/wire";
import { jsonSchemaOf, type ValueType } from "./value-type";

/** What an infrastructure program and an application share. `Input` is what `write` takes, `Value` what `read` gives. */
export interface StreamDefinition<Value = unknown, Input = Value> {
  /** The topic's name. */
  readonly name: string;
  readonly valueType: ValueType<Value, Input>;
  /** About how many bytes the topic keeps, for all its writers together. */
  readonly capacityBytes: number;
  /** The type as JSON Schema 2020-12 text. */
  readonly jsonSchema: string;
}

/** The type of a definition's values: `ValueOf<typeof orders>`. */
export type ValueOf<Definition> = Definition extends { valueType: ValueType<infer Value, unknown> } ? Value : never;

const refusal = (path: string, message: string, remedy: string): LaserDataError =>
  failure("client/bad-definition", path, message, remedy);

function checkName(name: unknown): void {
  const remedy = 'Give the topic\'s name, such as "orders".';
  if (typeof name !== "string") throw refusal("name", `The name is ${inspect(name, { depth: -1 })}, not text.`, remedy);
  if (name.trim() === "") throw refusal("name", "The name is blank.", remedy);
  const problem = name === name.trim() ? nameProblem(name) : "has a space at one end";
  if (problem) throw refusal("name", `The name ${JSON.stringify(name)} ${problem}.`, remedy);
}

/**
 * Defines a topic of JSON values of one type.
 *
 * @example
 * export const orders = defineStream("orders", z.object({ id: z.string(), amount: z.int() }), 512 * 2 ** 20);
 */
export function defineStream<Value, Input = Value>(
  name: string,
  valueType: ValueType<Value, Input>,
  capacityBytes: number,
): StreamDefinition<Value, Input> {
  checkName(name);
  if (typeof capacityBytes !== "number" || !(capacityBytes > 0 && capacityBytes <= Number.MAX_SAFE_INTEGER)) {
    const message = `The capacity is ${inspect(capacityBytes, { depth: -1 })}, and must be a positive number of bytes below 2^53.`;
    throw refusal("capacityBytes", message, "Give a budget such as 512 * 2 ** 20.");
  }
  return Object.freeze({ name, valueType, capacityBytes, jsonSchema: jsonSchemaOf(valueType) });
}

/** For callers without types, who may pass the name or the zod schema instead. */
export function checkDefinition(definition: Partial<StreamDefinition> | undefined): void {
  if (typeof definition?.jsonSchema === "string") return;
  throw refusal("definition", "This is not a stream's definition.", "Pass what defineStream returned.");
}

/** The label that ties a schema to its topic. Deployments hold it, so it never changes. */
export const schemaName = ({ stream, topic }: Source): string => `${stream}/${topic}`;
