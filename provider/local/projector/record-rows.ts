import { createDecoder, extract, route, type Decoder, type Extracted, type Scalar } from "../../records";
import { decodeHeaders, type Binding, type Header, type Registry } from "../../wire";
import type { StoredMessage } from "../log";
import { scopeOfName } from "../plane";
import type { Projected, Row } from "./backend-tables";

type Content = Pick<Row, "fields" | "vector" | "payload">;

const present = (values: Record<string, Scalar | undefined>): Map<string, Scalar> =>
  new Map(Object.entries(values).filter((entry): entry is [string, Scalar] => entry[1] !== undefined));

/** A graph is not merged: each node and each edge that a record names is a row. */
function contentsOf({ fields, vector, inline, nodes, edges }: Extracted, payload: Uint8Array): Content[] {
  return [
    ...(fields.size > 0 ? [{ fields, vector, payload: inline ? payload : undefined }] : []),
    ...nodes.map(({ label, value, embedding }) => ({
      fields: present({ kind: "node", label, value }),
      vector: embedding,
    })),
    ...edges.map(({ edgeType, from, to, validFrom, validTo }) => ({
      fields: present({ kind: "edge", edge_type: edgeType, from, to, valid_from: validFrom, valid_to: validTo }),
    })),
  ];
}

/** Turns the records of one bound partition into rows. One that cannot be read becomes a dead letter. */
export function recordReader(
  registry: Registry,
  binding: Binding,
  partition: number,
): (message: StoredMessage) => Promise<Projected> {
  const decoders = new Map<string, Decoder>();
  let latest: { text: string; headers: Header[] } | undefined;

  function decoderFor(projection: string): Decoder {
    const scope = scopeOfName(projection) ?? binding.source.stream;
    const decoder =
      decoders.get(scope) ?? createDecoder((id) => Promise.resolve(registry.schema(id, scope) ?? registry.schema(id)));
    decoders.set(scope, decoder);
    return decoder;
  }

  return async ({ offset, timestamp, headers: text, payload: bytes }) => {
    const rejected = (kind: string, reason: string): Projected => ({
      offset,
      rows: [],
      deadLetter: { kind, source: binding.source, partition, offset, reason },
    });
    // A producer stamps one record like the next.
    if (latest?.text !== text) latest = { text, headers: decodeHeaders(JSON.parse(text)) };
    const { headers } = latest;
    const routing = route(binding, headers);
    if (routing.kind === "unstamped") return { offset, rows: [] };
    const id = routing.kind === "routed" ? routing.projection : routing.ref;
    if (routing.kind === "not_allowed") return rejected("not_allowed", `The binding does not admit ${id}.`);
    const projection = registry.projection(id)?.projection;
    if (!projection) return rejected("unknown_projection", `The projection ${id} is not registered.`);

    const payload = Buffer.from(bytes);
    const decoded = await decoderFor(id).decode(payload, headers, projection.content_type);
    if (decoded.kind === "rejected") return rejected(decoded.reason, decoded.detail);
    const contents = contentsOf(extract(projection, decoded.record, headers), payload);
    return { offset, rows: contents.map((content) => ({ offset, timestamp, projection: id, ...content })) };
  };
}
