import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Agent, request as httpRequest } from "node:http";
import { failure } from "../findings";
import type { Fetch } from "./types";

const CONNECT_TIMEOUT_MS = 5_000;
// Iggy gives up on a send after 10 s and says so, which is more use than a time-out of our own.
const SILENCE_TIMEOUT_MS = 30_000;
// Iggy's binary port takes the connection and then says nothing.
const FIRST_REPLY_TIMEOUT_MS = 10_000;
const MAX_SOCKETS = 64;

export interface Exchange {
  readonly method: string;
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: string;
  readonly signal?: AbortSignal;
}

export interface Reply {
  readonly status: number;
  readonly text: string;
  header(name: "location" | "retry-after" | "date"): string | undefined;
}

/** One request and its whole reply: no login, no retry, no redirect. */
export interface Transport {
  exchange(exchange: Exchange): Promise<Reply>;
  close(): void;
}

/** The connection was never made, so the server cannot have seen the request. */
export class NotSent extends Error {
  readonly code: string;

  constructor(cause: NodeJS.ErrnoException) {
    super(cause.message);
    this.code = cause.code ?? "";
  }
}

export function fetchTransport(fetch: Fetch): Transport {
  return {
    async exchange({ url, ...init }) {
      const response = await fetch(new Request(url, { ...init, redirect: "manual" }));
      const header = (name: string): string | undefined => response.headers.get(name) ?? undefined;
      return { status: response.status, text: await response.text(), header };
    },
    close() {},
  };
}

function readAuthority(caFile: string): string {
  const refuse = (problem: string): Error =>
    failure("settings/invalid", "caFile", `${caFile} ${problem}.`, "Point caFile at a certificate in PEM form.");
  let pem: string;
  try {
    pem = new TextDecoder().decode(readFileSync(caFile));
  } catch (error) {
    throw refuse(`cannot be read (${(error as NodeJS.ErrnoException).code})`);
  }
  try {
    // TLS passes over what it cannot read, and the server's certificate would get the blame.
    new X509Certificate(pem);
  } catch {
    throw refuse("holds no PEM certificate that can be read");
  }
  return pem;
}

const timedOut = (): Error => Object.assign(new Error("timed out"), { code: "ETIMEDOUT" });

/**
 * Node's own client, because `fetch` cannot tell whether a failed request ever left, takes no certificate authority, and
 * is slow to load. Idle sockets are kept alive and do not hold the process open.
 */
export function networkTransport(secure: boolean, caFile: string | undefined): Transport {
  const pool = { keepAlive: true, maxSockets: MAX_SOCKETS };
  const ca = secure && caFile !== undefined ? readAuthority(caFile) : undefined;
  let patienceMs = FIRST_REPLY_TIMEOUT_MS;
  let opened: Promise<{ agent: Agent; request: typeof httpRequest }> | undefined;
  const open = (): NonNullable<typeof opened> =>
    (opened ??= secure
      ? import("node:https").then(({ Agent, request }) => ({ agent: new Agent({ ...pool, ca }), request }))
      : import("node:http").then(({ Agent, request }) => ({ agent: new Agent(pool), request })));

  return {
    async exchange({ url, method, headers, body, signal }) {
      const { agent, request } = await open();
      return new Promise((resolve, reject) => {
        let connected = false;
        // Without a length, Node sends the body of a DELETE unframed.
        const length = body === undefined ? {} : { "content-length": Buffer.byteLength(body) };
        const outgoing = request(url, { method, agent, signal, headers: { ...headers, ...length } }, (incoming) => {
          patienceMs = SILENCE_TIMEOUT_MS;
          const header = (name: string): string | undefined => incoming.headers[name]?.toString();
          const status = incoming.statusCode ?? 0;
          const chunks: Buffer[] = [];
          incoming
            .on("data", (chunk: Buffer) => chunks.push(chunk))
            .on("end", () => resolve({ status, text: Buffer.concat(chunks).toString(), header }))
            .on("error", reject);
        });
        outgoing.on("socket", (socket) => {
          connected = !socket.connecting;
          if (connected) return;
          const timer = setTimeout(() => outgoing.destroy(timedOut()), CONNECT_TIMEOUT_MS);
          outgoing.once("close", () => clearTimeout(timer));
          socket.once(secure ? "secureConnect" : "connect", () => {
            connected = true;
            clearTimeout(timer);
          });
        });
        outgoing.setTimeout(patienceMs, () => outgoing.destroy(timedOut()));
        outgoing.on("error", (error) => reject(connected ? error : new NotSent(error)));
        outgoing.end(body);
      });
    },
    close: () => void opened?.then(({ agent }) => agent.destroy()),
  };
}
