import { Reader, Writer } from "protobufjs/light";
import type { Props } from "../lifecycle/types";

// google.protobuf.Struct, to and from JSON values in one pass. A tag is a field's number times 8, plus its wire type.
const [ENTRY, KEY, VALUE, ITEM] = [10, 10, 18, 10];
const [NULL, NUMBER, STRING, BOOLEAN, STRUCT, LIST] = [8, 17, 26, 32, 42, 50];

/** Replaces a value before it is written, or after it is read. `key` is the top-level property that it is in. */
export type Mapping = (value: unknown, key: string) => unknown;

/** The engine writes keys in any order, so they are sorted. */
export function readStruct(bytes: Uint8Array, map: Mapping): Props {
  const reader = Reader.create(bytes);
  const endOfNext = (): number => reader.uint32() + reader.pos;

  function struct(end: number, top?: string): Props {
    const entries: [string, unknown][] = [];
    while (reader.pos < end) {
      expect(ENTRY);
      endOfNext();
      expect(KEY);
      const key = reader.string();
      expect(VALUE);
      entries.push([key, value(top ?? key)]);
    }
    return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  function list(end: number, top: string): unknown[] {
    const items: unknown[] = [];
    while (reader.pos < end) {
      expect(ITEM);
      items.push(value(top));
    }
    return items;
  }

  function value(top: string): unknown {
    endOfNext();
    const tag = reader.uint32();
    if (tag === STRING) return map(reader.string(), top);
    if (tag === STRUCT) return map(struct(endOfNext(), top), top);
    if (tag === LIST) return list(endOfNext(), top);
    if (tag === NUMBER) return reader.double();
    if (tag === BOOLEAN) return reader.bool();
    expect(NULL, tag);
    reader.skip();
    return null;
  }

  function expect(wanted: number, tag = reader.uint32()): void {
    if (tag !== wanted) throw new Error(`The engine sent properties with the tag ${tag} in place of ${wanted}.`);
  }

  return struct(reader.len);
}

export function writeStruct(props: Props, map: Mapping): Uint8Array {
  const writer = Writer.create();

  function struct(fields: object, top?: string): void {
    for (const [key, inner] of Object.entries(fields)) {
      writer.uint32(ENTRY).fork().uint32(KEY).string(key).uint32(VALUE);
      value(inner, top ?? key);
      writer.ldelim();
    }
  }

  function value(given: unknown, top: string): void {
    const inner = map(given, top);
    writer.fork();
    if (typeof inner === "string") writer.uint32(STRING).string(inner);
    else if (typeof inner === "number") writer.uint32(NUMBER).double(inner);
    else if (typeof inner === "boolean") writer.uint32(BOOLEAN).bool(inner);
    else if (inner === null) writer.uint32(NULL).uint32(0);
    else if (Array.isArray(inner)) {
      writer.uint32(LIST).fork();
      for (const item of inner) {
        writer.uint32(ITEM);
        value(item, top);
      }
      writer.ldelim();
    } else if (typeof inner === "object") {
      writer.uint32(STRUCT).fork();
      struct(inner, top);
      writer.ldelim();
    } else throw new TypeError(`The property ${top} holds a value of the type ${typeof inner}.`);
    writer.ldelim();
  }

  struct(props);
  return writer.finish();
}
