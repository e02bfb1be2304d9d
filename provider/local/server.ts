import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { failure } from "../findings";
import { openLocal, type LocalDeployment } from "./deployment";
import type { LocalOptions } from "./options";
import { plainText } from "./replies";

const HOST = "127.0.0.1";
const CLOSE_GRACE_MS = 1000;

export interface LocalServer extends Omit<LocalDeployment, "fetch"> {
  readonly url: string;
}

/** Port 0, the default, picks a free one. */
export async function serveLocal(options: LocalOptions & { readonly port?: number } = {}): Promise<LocalServer> {
  const { port = 0, login = { username: "iggy", password: "iggy" } } = options;
  const { getRequestListener } = await import("@hono/node-server");
  const { fetch, close, ...controls } = await openLocal({ ...options, login, create: true });
  const listener = getRequestListener(fetch, {
    overrideGlobalObjects: false,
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
