import { finding, type Finding } from "../../findings";
import { meanings } from "./identity";
import type { Model } from "./model";

/** A record's own types, and those with which its `Any` fields can be decoded as well. */
export interface Types {
  readonly reached: Model;
  readonly decodable: () => Model;
}

const NAMES_SHOWN = 3;

/** Which messages producers pack into an `Any` is in no schema, so an edit of one that they might pack is not judged. */
export function compareAnyContents(previous: Types, next: Types, sameId: boolean): Finding[] {
  if (![previous, next].every(({ reached }) => reached.messages.has("google.protobuf.Any"))) return [];
  const [before, after] = [meanings(previous.decodable()), meanings(next.decodable())];
  const isCompared = (name: string): boolean =>
    [previous, next].every(({ reached }) => reached.messages.has(name) || reached.enums.has(name));
  // A new type harms nothing, unless it is left unregistered.
  const names = new Set([...before.keys(), ...(sameId ? after.keys() : [])]);
  const edited = [...names].filter((name) => !isCompared(name) && before.get(name) !== after.get(name)).sort();
  if (edited.length === 0) return [];
  const listed = edited.slice(0, NAMES_SHOWN).join(", ") + (edited.length > NAMES_SHOWN ? " and more" : "");
  const kept = sameId ? " It registers nothing, so LaserData keeps decoding with the old types." : "";
  return [
    finding(
      "schema/cannot-tell",
      "",
      `The edit touches ${listed}, which a record can hold only inside a google.protobuf.Any, and is not checked.${kept}`,
      "If producers pack such a message, give the record a field of its type, even one that is never set.",
    ),
  ];
}
