import { Hono } from "hono";
import { LaserDataError } from "../findings";
import { controlCodec } from "../wire";
import { agdxRoutes } from "./agdx-routes";
import { isStorageError, unusable } from "./database";
import { logins } from "./logins";
import { messageRoutes } from "./message-routes";
import type { Behaviour, LocalOptions } from "./options";
import { Plane } from "./plane";
import { empty, plainText, Refusal } from "./replies";
import { Store } from "./store";
import { topologyRoutes } from "./topology-routes";

export interface LocalDeployment {
  /** Rejects with a `LaserDataError` when the data folder cannot be used. */
  fetch(this: void, request: Request): Promise<Response>;
  /** Plays an operator: a new backend generation, an upgrade, a plane that stops or resumes. */
  reconfigure(this: void, changes: Behaviour): void;
  close(this: void): Promise<void>;
}

/** Hono decodes a path before routing and each parameter after it, which would decode some names twice. */
const rawPath = ({ url }: Request): string => /^[^/]*\/\/[^/]*([^?]*)/.exec(url)?.[1] ?? "/";

function application(plane: Plane, options: LocalOptions): Hono {
  const app = new Hono({ getPath: rawPath });
  const { routes, guard } = logins(options);
  app.get("/ping", () => plainText("pong"));
  app.route("/", routes);
  app.use("/agdx/*", async (_, next) => (plane.managed ? next() : empty(404)));
  for (const path of ["/stats", "/streams/*", "/agdx/*"]) app.use(path, guard);
  app.route("/", topologyRoutes(plane));
  app.route("/", messageRoutes(plane));
  app.route("/agdx", agdxRoutes(plane));
  app.notFound(() => empty(404));
  app.onError((error) => {
    if (error instanceof Refusal) return error.response();
    throw error instanceof LaserDataError || !isStorageError(error) ? error : unusable(options.data ?? "memory", error);
  });
  return app;
}

/** With `create` a missing folder is made at once; otherwise by the first write. */
export async function openLocal(options: LocalOptions & { readonly create?: boolean } = {}): Promise<LocalDeployment> {
  const store = new Store(options.data);
  const plane = new Plane(store, await controlCodec(), options);
  await (options.create || options.data === undefined ? plane.write(() => undefined) : store.forReading());
  const app = application(plane, options);
  let closed: Promise<void> | undefined;
  return {
    async fetch(request) {
      if (closed) throw new Error("The local deployment is closed.");
      return app.fetch(request);
    },
    reconfigure(changes) {
      plane.behaviour = { ...plane.behaviour, ...changes };
    },
    close: () => (closed ??= store.close()),
  };
}
