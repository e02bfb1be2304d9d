import type { Declarations } from "../lifecycle/world";

/** What a resource stands for in another's inputs. */
const STANDS_FOR = {
  Stream: ({ name }) => name,
  Topic: ({ stream, name }) => ({ stream, topic: name }),
  Schema: ({ definition }) => definition,
  Projection: ({ projectionId }) => projectionId,
};

/** A declaration's arguments, with each `"@name"` replaced from the inputs that were declared under that name. */
export function linked(value: any, declarations: Declarations, inputs: ReadonlyMap<string, object>): any {
  const link = (inner) => linked(inner, declarations, inputs);
  if (typeof value === "string" && value.startsWith("@")) {
    return STANDS_FOR[declarations[value.slice(1)]![0]](inputs.get(value.slice(1)));
  }
  if (Array.isArray(value)) return value.map(link);
  if (typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, link(inner)]));
}

export const declared = (declarations: Declarations) =>
  Object.entries(declarations).flatMap(([name, declaration]) =>
    declaration ? [{ name, kind: declaration[0], args: declaration[1] }] : [],
  );
