import { Agent, createServer, request, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Answer {
  readonly status: number;
  readonly headers?: IncomingHttpHeaders;
  readonly body?: string | Buffer;
}

/** `drop-before` cuts the connection without forwarding; `drop-after` cuts it once the server has answered. */
export type Fault = "pass" | "throttle" | "drop-before" | "drop-after" | Answer;

export interface ProxiedRequest {
  readonly method: string;
  /** With its query. */
  readonly path: string;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
  fault?: Fault;
  /** The server's status, once the request has been forwarded. */
  status?: number;
}

export interface Faults {
  /** The share of requests, from 0 to 1, that get each fault. */
  throttle?: number;
  dropBefore?: number;
  dropAfter?: number;
  /** The `Retry-After` of a throttled request, in seconds. Iggy says 1; the default keeps tests quick. */
  retryAfter?: number;
  /** Runs first, and may wait. What it returns overrides the seeded choice. */
  onRequest?: (request: ProxiedRequest) => Fault | undefined | void | Promise<Fault | undefined | void>;
  /** Runs after the server has answered and before the client hears of it. What it returns replaces the answer. */
  onResponse?: (
    request: ProxiedRequest,
    answer: Answer,
  ) => Answer | undefined | void | Promise<Answer | undefined | void>;
}

export interface FaultyProxy {
  readonly url: string;
  /** Every request in order of arrival. A test may empty it. */
  readonly log: ProxiedRequest[];
  /** Read for each request, so a test may change them as it goes. */
  faults: Faults;
  close(): Promise<void>;
}

const LOOPBACK = "127.0.0.1";
const THROTTLED = JSON.stringify({ id: 429, code: "too_many_requests", reason: "Too many requests", field: null });

/** Park and Miller's generator: the same seed gives the nth request the same fault. */
function seeded(seed: number): () => number {
  let state = (Math.abs(seed) % 2147483646) + 1;
  const next = (): number => (state = (state * 48271) % 2147483647) / 2147483647;
  // The first values of a small seed are all small.
  for (let warmUp = 0; warmUp < 3; warmUp++) next();
  return next;
}

function choose({ throttle = 0, dropBefore = 0, dropAfter = 0 }: Faults, draw: number): Fault {
  if (draw < throttle) return "throttle";
  if (draw < throttle + dropBefore) return "drop-before";
  return draw < throttle + dropBefore + dropAfter ? "drop-after" : "pass";
}

function reply(response: ServerResponse, { status, headers, body = "" }: Answer): void {
  const { "transfer-encoding": _, "content-length": __, ...rest } = headers ?? {};
  response.writeHead(status, rest).end(body);
}

/** A loopback proxy in front of the plain-http server at `target`. */
export async function startFaultyProxy(target: string, options: Faults & { seed?: number } = {}): Promise<FaultyProxy> {
  const random = seeded(options.seed ?? 1);
  const agent = new Agent({ keepAlive: true });

  const forward = ({ method, path, headers, body }: ProxiedRequest): Promise<Answer> =>
    new Promise((resolve, reject) => {
      request(target, { method, path, headers, agent }, (answer) => {
        buffer(answer).then(
          (body) => resolve({ status: answer.statusCode ?? 502, headers: answer.headers, body }),
          reject,
        );
      })
        .on("error", reject)
        .end(body);
    });

  /** `undefined` cuts the connection. */
  async function handle(entry: ProxiedRequest): Promise<Answer | undefined> {
    const { faults } = proxy;
    proxy.log.push(entry);
    const drawn = choose(faults, random());
    const fault = (entry.fault = (await faults.onRequest?.(entry)) ?? drawn);
    if (typeof fault === "object") return fault;
    if (fault === "drop-before") return undefined;
    if (fault === "throttle") {
      const headers = { "content-type": "application/json", "retry-after": String(faults.retryAfter ?? 0.02) };
      return { status: 429, headers, body: THROTTLED };
    }
    const answer = await forward(entry).catch(() => undefined);
    if (answer === undefined) return undefined;
    entry.status = answer.status;
    const replaced = await faults.onResponse?.(entry, answer);
    return fault === "drop-after" ? undefined : (replaced ?? answer);
  }

  const server = createServer(async (incoming, response) => {
    const { method = "GET", url: path = "/", headers } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    const answer = body && (await handle({ method, path, headers, body: body.toString() }));
    if (answer) reply(response, answer);
    else response.destroy();
  });
  await new Promise<void>((resolve) => server.listen(0, LOOPBACK, resolve));

  const proxy: FaultyProxy = {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    log: [],
    faults: options,
    close: () =>
      new Promise((resolve) => {
        agent.destroy();
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
  return proxy;
}
