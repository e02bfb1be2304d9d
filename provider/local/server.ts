import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { failure } from "../findings";
import { openDeployment, type LocalDeployment } from "./deployment";
import { LOCAL_LOGIN, type LocalOptions } from "./options";
import { plainText } from "./replies";

const HOST = "127.0.0.1";
const CLOSE_GRACE_MS = 1000;

export interface LocalServer extends Omit<LocalDeployment, "fetch"> {
  readonly url: string;
}

export interface ServerOptions extends LocalOptions {
  /** 0, the default, picks a free one. */
  readonly port?: number;
  /** Told when the projector fails; it tries again. Default: a process warning. */
  readonly onError?: (error: Error) => void;
  /** The process does nothing else, so Hono may replace the global Request and Response with its cheaper ones. */
  readonly ownsProcess?: boolean;
}

export async function serveLocal(options: ServerOptions = {}): Promise<LocalServer> {
  const { port = 0, login = LOCAL_LOGIN, ownsProcess = false } = options;
  const onError = options.onError ?? ((error: Error): void => process.emitWarning(error.message));
  const { getRequestListener } = await import("@hono/node-server");
  const { fetch, close, ...controls } = await openDeployment({ ...options, login }, { onError });
  const listener = getRequestListener(fetch, {
    overrideGlobalObjects: ownsProcess,
    errorHandler: (error) => plainText((error as Error).message, 500),
  });
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => void listener(request, response));
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (error) {
    await close();
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "another program is using it" : message;
    const remedy = "Choose another with --port; 0 picks a free one.";
    throw failure("local/cannot-listen", "port", `Cannot listen on ${HOST}:${port}: ${cause}.`, remedy);
  }
  return {
    ...controls,
    url: `http://${HOST}:${(server.address() as AddressInfo).port}`,
    async close() {
      const impatience = setTimeout(() => server.closeAllConnections(), CLOSE_GRACE_MS);
      await new Promise((done) => server.close(done));
      clearTimeout(impatience);
      await close();
    },
  };
}
