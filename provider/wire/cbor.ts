import { envelope } from "./commands";
import type { Envelope } from "./types";

export interface Codec<T> {
  encode(this: void, value: T): Uint8Array;
  /** Throws an Error with the reason when the bytes are not such a value. */
  decode(this: void, bytes: Uint8Array): T;
}

let loaded: Promise<Codec<unknown>> | undefined;

/** CBOR as serde writes it: keys in the order given, undefined ones left out, integers past 64 bits as bignums. */
export function cborCodec(): Promise<Codec<unknown>> {
  return (loaded ??= load());
}

async function load(): Promise<Codec<unknown>> {
  const [cborg, tags] = await Promise.all([import("cborg"), import("cborg/taglib")]);
  const encoding = {
    mapSorter: undefined,
    ignoreUndefinedProperties: true,
    typeEncoders: { bigint: tags.bigIntEncoder },
  };
  const decoding = {
    tags: { [tags.TAG_BIGINT_POS]: tags.bigIntDecoder, [tags.TAG_BIGINT_NEG]: tags.bigNegIntDecoder },
  };
  return {
    encode: (value) => cborg.encode(value, encoding),
    decode: (bytes) => cborg.decode(bytes, decoding) as unknown,
  };
}

/** The records of the control topic. */
export async function controlCodec(): Promise<Codec<Envelope>> {
  const { encode, decode } = await cborCodec();
  return {
    encode: (value) => encode(envelope.write(value, "cbor")),
    decode: (bytes) => envelope.read(decode(bytes)),
  };
}
