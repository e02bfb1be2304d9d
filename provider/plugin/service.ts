import type { handleUnaryCall } from "@grpc/grpc-js";
import { setMaxListeners } from "node:events";
import type { EngineLog } from "../dynamic/engine-log";
import { createLifecycle, type Lifecycle } from "../resources";
import { checkConfig, diffConfig, settingsOf } from "./configuration";
import { decode, encode, METHODS, type Method, type Request, type Response } from "./protocol";
import { check, create, diff, invoke, read, remove, update, type Context } from "./resource-calls";
import { errorStatus } from "./responses";
import { VERSION } from "./tokens";

export interface Service {
  /** Each takes and gives a message's bytes. */
  readonly methods: Readonly<Record<string, handleUnaryCall<Buffer, Buffer>>>;
  /** Ends every wait, lets the steps under way finish, and closes the connection to the deployment. */
  close(): Promise<void>;
}

type Answer<M extends Method, Given = Omit<Context, "lifecycle">> = (
  request: Request<M>,
  context: Given,
) => Response<M> | Promise<Response<M>>;

/** One provider instance. The engine starts a process for each, so two deployments in one program share nothing. */
export function createService(engineAddress: string, engineLog: EngineLog): Service {
  const cancellation = new AbortController();
  const { signal } = cancellation;
  setMaxListeners(0, signal);
  const underWay = new Set<Promise<void>>();
  let configured: Lifecycle | undefined;

  function onDeployment<M extends Method>(answer: Answer<M, Context>): Answer<M> {
    return (request, context) => {
      if (!configured) throw new Error("The engine used the provider before it configured it.");
      return answer(request, { ...context, lifecycle: configured });
    };
  }

  const answers: { readonly [M in Method]: Answer<M> } = {
    Handshake: () => ({ acceptSecrets: true }),
    GetPluginInfo: () => ({ version: VERSION }),
    GetSchema: async () => ({ schema: JSON.stringify((await import("./package-schema.js")).packageSchema()) }),
    CheckConfig: (request, { log }) => checkConfig(request, (text) => log("warning", text)),
    DiffConfig: diffConfig,
    Configure({ args }) {
      configured = createLifecycle({ config: settingsOf(args), run: engineAddress, showDrift: true });
      return { acceptSecrets: true, supportsPreview: true };
    },
    Check: onDeployment<"Check">(check),
    Diff: onDeployment<"Diff">(diff),
    Create: onDeployment<"Create">(create),
    Read: onDeployment<"Read">(read),
    Update: onDeployment<"Update">(update),
    Delete: onDeployment<"Delete">(remove),
    Invoke: onDeployment<"Invoke">(invoke),
    Cancel() {
      cancellation.abort();
      return {};
    },
  };

  /** Answers once the engine has what was logged, so that a warning is never lost to the end of the run. */
  async function answer<M extends Method>(method: M, bytes: Buffer): Promise<Buffer> {
    const request = decode<(typeof METHODS)[M][0]>(METHODS[method][0], bytes);
    const urn = (request as { urn?: string }).urn ?? "";
    let logged = Promise.resolve();
    const log: Context["log"] = (severity, text) => void (logged = logged.then(() => engineLog(severity, text, urn)));
    try {
      return encode(METHODS[method][1], await answers[method](request, { log, signal, resource: urn }));
    } finally {
      await logged;
    }
  }

  function handlerOf(method: Method): handleUnaryCall<Buffer, Buffer> {
    return ({ request }, respond) => {
      const step = answer(method, request)
        .then(
          (response) => respond(null, response),
          (error: unknown) => respond(errorStatus(error)),
        )
        .finally(() => underWay.delete(step));
      underWay.add(step);
    };
  }

  return {
    methods: Object.fromEntries((Object.keys(METHODS) as Method[]).map((method) => [method, handlerOf(method)])),
    async close() {
      cancellation.abort();
      await Promise.all(underWay);
      await configured?.close();
    },
  };
}
