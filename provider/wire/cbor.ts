import { envelope } from "./commands";
import type { Envelope } from "./types";

export interface Codec<T> {
  encode(this: void, value: T): Uint8Array;
  /** Throws an Error with the reason when the bytes are not such a value. */
  decode(this: void, bytes: Uint8Array): T;
}

/** CBOR's first byte for a text of up to 23 bytes is this plus its length. */
const SHORT_TEXT = 0x60;
const LONGEST_SHORT_TEXT = 23;
const RECENT_TEXTS = 4096;

const SLOT_BYTES = LONGEST_SHORT_TEXT + 1;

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
    allowIndefinite: true,
    allowUndefined: true,
    allowBigInt: true,
    tags: { [tags.TAG_BIGINT_POS]: tags.bigIntDecoder, [tags.TAG_BIGINT_NEG]: tags.bigNegIntDecoder },
  };
  const recent = new Array<InstanceType<typeof cborg.Token> | undefined>(RECENT_TEXTS);
  const spellings = new Uint8Array(RECENT_TEXTS * SLOT_BYTES);

  /** Records repeat the same keys and names, and building those texts again is most of the cost of a long log. */
  class RememberingTokenizer extends cborg.Tokenizer {
    override next(): InstanceType<typeof cborg.Token> {
      const { data, _pos: at } = this;
      const length = (data[at] ?? 0) - SHORT_TEXT;
      if (length < 0 || length > LONGEST_SHORT_TEXT) return super.next();
      const end = at + length;
      const slot = (length * 961 + (data[at + (length >> 1)] ?? 0) * 31 + (data[end] ?? 0) * 7) & (RECENT_TEXTS - 1);
      const shift = slot * SLOT_BYTES - at;
      let same = at;
      while (same <= end && spellings[shift + same] === data[same]) same++;
      if (same > end) {
        this._pos = same;
        return recent[slot] as InstanceType<typeof cborg.Token>;
      }
      const token = (recent[slot] = super.next());
      for (; same <= end; same++) spellings[shift + same] = data[same] ?? 0;
      return token;
    }
  }

  return {
    encode: (value) => cborg.encode(value, encoding),
    decode(bytes) {
      // Slices of a Buffer share its memory, so a stored descriptor set would keep a whole pool alive.
      const view = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
      const tokenizer = new RememberingTokenizer(view, decoding);
      const value: unknown = cborg.tokensToObject(tokenizer, decoding);
      // `decode` copies its options for every record, so it is asked only to say what is wrong with one.
      return tokenizer.done() && typeof value !== "symbol" ? value : (cborg.decode(view, decoding) as unknown);
    },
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
