import { serveLocal, type LocalOptions } from "../../provider/local";
import { openDeployment, resolveSettings } from "../../provider/registry";
import { startFaultyProxy } from "../support/faulty-proxy";

const closers: (() => Promise<unknown>)[] = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

/** A served deployment that a stack reaches through a proxy, and that the test can change behind the stack's back. */
export async function startRemote(options: LocalOptions = {}) {
  const server = await serveLocal({ backends: [{ id: "warehouse", kind: "columnar" }], ...options });
  const proxy = await startFaultyProxy(server.url);
  const login = options.login ?? { username: "iggy", password: "iggy" };
  const outside = openDeployment(resolveSettings({ url: server.url, ...login }, {}));
  closers.push(async () => {
    await outside.close();
    await proxy.close();
    await server.close();
  });
  return {
    config: { url: proxy.url, ...login },
    server,
    proxy,
    outside,
    live: outside.fresh,
    iggy: await outside.iggy(),
    /** The requests that could change something, since the last call. */
    writes: () =>
      proxy.log
        .splice(0)
        .filter(({ method, path }) => method !== "GET" && !path.startsWith("/users/"))
        .map(({ method, path }) => `${method} ${path}`),
  };
}

export const avro = (...fields: string[]): string =>
  JSON.stringify({
    type: "record",
    name: "Order",
    fields: fields.map((name) => ({ name, type: "string", default: "" })),
  });

export const ORDERS = { stream: "shop", topic: "orders" };

/** One of each resource. */
export function shop(laserdata: any, edits: Record<string, object> = {}, opts: (name: string) => object = () => ({})) {
  const make = (kind: string, name: string, args: object) =>
    new laserdata[kind](name, { ...args, ...edits[name] }, opts(name));
  const stream = make("Stream", "shop", { name: "shop", allowDeletion: true });
  const topic = make("Topic", "orders", { stream, name: "orders", partitions: 2, allowDeletion: true });
  const schema = make("Schema", "order", { avro: avro("id"), name: "order" });
  const rows = make("Projection", "rows", { projectionId: "order.v1", fields: ["id"] });
  const backend = make("Backend", "warehouse", { backendId: "warehouse" });
  const targets = [{ backend, table: "orders" }];
  make("ProjectionBinding", "table", { source: topic, defaultProjection: rows, targets, retention: { kind: "keep" } });
  return { schemaId: schema.schemaId, topicId: topic.topicId };
}
