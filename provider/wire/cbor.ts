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

/** Whether `text` is the ASCII at that place. */
function spells(text: string, data: Uint8Array, start: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (text.charCodeAt(i) !== data[start + i]) return false;
  return true;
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
    allowIndefinite: true,
    allowUndefined: true,
    allowBigInt: true,
    tags: { [tags.TAG_BIGINT_POS]: tags.bigIntDecoder, [tags.TAG_BIGINT_NEG]: tags.bigNegIntDecoder },
  };
  const recent = new Array<InstanceType<typeof cborg.Token> | undefined>(RECENT_TEXTS);

  /** Records repeat the same keys and names, and building those texts again is most of the cost of a long log. */
  class RememberingTokenizer extends cborg.Tokenizer {
    override next(): InstanceType<typeof cborg.Token> {
      const { data, _pos: at } = this;
      const length = (data[at] ?? 0) - SHORT_TEXT;
      if (length < 0 || length > LONGEST_SHORT_TEXT) return super.next();
      let hash = 0;
      for (let i = 1; i <= length; i++) hash = (hash * 31 + (data[at + i] ?? 0)) & (RECENT_TEXTS - 1);
      const token = recent[hash];
      if (token?.encodedLength !== length + 1 || !spells(token.value as string, data, at + 1, length)) {
        return (recent[hash] = super.next());
      }
      this._pos += length + 1;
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
