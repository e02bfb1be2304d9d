import { finding, type Finding } from "../findings";
import {
  createIggy,
  ifForbidden,
  isLoopback,
  nodeUrls,
  type Iggy,
  type IggyOptions,
  type StreamDetails,
} from "../iggy";
import { readCapabilities } from "./capabilities";
import { controlTopicRisks, waitingGrants } from "./control-topic";
import { managedRoute } from "./managed-route";
import { plainRoute } from "./plain-route";
import type { WaitLimit, Route } from "./route";
import { once } from "./sharing";
import { streamReaders } from "./streams";
import type { Deployment, DeploymentInfo, Reader, Settings, Wait } from "./types";
import { Waiting } from "./waiting";

export function cleartextWarning({ url, password, token }: Settings): Finding[] {
  if (!url.startsWith("http:") || (password ?? token) === undefined) return [];
  const hostname = nodeUrls(url)
    .map((node) => new URL(node))
    .find((node) => !isLoopback(node))?.hostname;
  const message = `The ${token === undefined ? "password" : "token"} travels to ${hostname} unencrypted, over plain http.`;
  const remedy = "Use an https:// url, with caFile if the certificate is a private one.";
  return hostname === undefined ? [] : [finding("deployment/cleartext", "url", message, remedy)];
}

type Use = Pick<IggyOptions, "mayTrail">;

async function connect({ url, username, password, token, caFile, timeoutMs }: Settings, use: Use): Promise<Iggy> {
  if (!url.startsWith("file:")) return createIggy({ url, username, password, token, caFile, timeoutMs, ...use });
  const { localOptionsFromUrl, openLocal } = await import("../local/index.js");
  const local = await openLocal(localOptionsFromUrl(url));
  const iggy = createIggy({ url: "http://local.invalid", timeoutMs, fetch: (request) => local.fetch(request) });
  return { ...iggy, close: () => iggy.close().then(() => local.close()) };
}

/** Contacts nothing, and loads the local deployment only when a `file://` one is first used. */
export function openDeployment(settings: Settings, use: Use = {}): Deployment {
  let connecting: Promise<Iggy> | undefined;
  let closed: Promise<void> | undefined;
  const waiting = new Waiting();
  const iggy = once(() => (connecting = connect(settings, use)));
  const plane = once(async () => readCapabilities(await iggy(), settings));
  const route = once(async (): Promise<Route> => {
    const [client, found] = [await iggy(), await plane()];
    if (found.dialect === "plain") return plainRoute(client, found.control, waiting);
    return managedRoute(client, settings.apiPrefix, found, waiting);
  });
  const streams = streamReaders(iggy);

  const reader = (age: "shared" | "fresh"): Reader => ({
    ...streams[age],
    schema: async (id) => (await route())[age].schema(id),
    schemas: async () => (await route())[age].schemas(),
    projection: async (id) => (await route())[age].projection(id),
    projections: async () => (await route())[age].projections(),
    binding: async (source, through) => (await route())[age].binding(source, through),
    bindings: async () => (await route())[age].bindings(),
  });
  const limit = (wait?: Wait): WaitLimit => ({
    signal: wait?.signal,
    timeoutMs: wait?.timeoutMs ?? settings.timeoutMs,
  });

  const describe = once(async (): Promise<DeploymentInfo> => {
    const found = await plane();
    const server = await (await iggy()).server();
    const risks = found.commands === "topic" ? await controlTopicRisks(await iggy(), found.control) : [];
    return { ...found, server, findings: [...cleartextWarning(settings), ...found.findings, ...risks] };
  });

  async function readControlStream(): Promise<StreamDetails | undefined> {
    return (await iggy()).stream((await plane()).control.stream).catch(ifForbidden(undefined));
  }
  let controlStream = once(readControlStream);
  let written = false;
  /** On plain Iggy the first write makes the control stream. */
  async function writing<T>(write: (route: Route) => Promise<T>): Promise<T> {
    const first = !written;
    try {
      const result = await write(await route());
      written = true;
      return result;
    } finally {
      if (first) controlStream = once(readControlStream);
    }
  }

  return {
    settings,
    iggy,
    describe,
    controlStream: () => controlStream(),
    waitingGrants: once(async () => {
      const { commands, control } = await plane();
      if (commands !== "topic" || (await controlStream())) return [];
      return waitingGrants(await iggy(), control).catch(ifForbidden([]));
    }),
    shared: reader("shared"),
    fresh: reader("fresh"),
    touched: streams.touched,
    apply: (command, options) => writing((to) => to.apply(command, options?.through ?? [], limit(options))),
    allocate: (draft, options) => writing((to) => to.allocate(draft, limit(options))),
    async close() {
      waiting.close();
      // A failure to connect has been reported to whoever asked for it, and leaves nothing to close.
      await (closed ??= connecting?.then(
        (client) => client.close(),
        () => {},
      ));
    },
  };
}
