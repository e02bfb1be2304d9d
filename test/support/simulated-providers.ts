import { promisify } from "node:util";
import { ResourceProviderService } from "@pulumi/pulumi/proto/provider_grpc_pb";
import * as pb from "@pulumi/pulumi/proto/provider_pb";
import { Status } from "@pulumi/pulumi/proto/status_pb";
import { Struct } from "google-protobuf/google/protobuf/struct_pb";
import { ownConfig } from "../../provider/dynamic/properties";
import { methodsFor } from "../../provider/dynamic/provider";
import { createService } from "../../provider/plugin/service";
import { createLifecycle } from "../../provider/resources";
import type { AdapterName } from "./programs";

export type Props = Record<string, any>;
export type Log = (severity: string, text: string, urn?: string) => Promise<void>;

export interface Stored {
  readonly urn: string;
  readonly id: string;
  readonly inputs: Props;
  readonly outputs: Props;
}

/** An adapter as the engine calls it. A step that failed, and whose object may exist, throws an error with `partial`. */
export interface Provider {
  check(urn: string, olds: Props, news: Props): Promise<{ inputs: Props; failures: string[] }>;
  /** With no `changes`, the engine compares the inputs itself. */
  diff(old: Stored, news: Props): Promise<{ changes?: boolean; replaces?: string[]; keys?: string[] }>;
  create(urn: string, inputs: Props, preview: boolean): Promise<{ id: string; outputs: Props }>;
  /** An empty id is gone. */
  read(old: Stored): Promise<Omit<Stored, "urn">>;
  update(old: Stored, news: Props, preview: boolean): Promise<Props>;
  delete(old: Stored): Promise<unknown>;
  invoke?(token: string, args: Props): Promise<Props>;
  close(): Promise<void>;
}

const SIGNATURE = "4dabf18193072939515e22adb298388d";
const SECRET = "1b47061264138c4ac30d75fd1eb44270";

export const isSecret = (value): boolean => value?.[SIGNATURE] === SECRET;

const revealed = (props: Props): Props =>
  JSON.parse(JSON.stringify(props), (_, value) => (isSecret(value) ? value.value : value));

/** The engine shows a dynamic provider no secret, and hides each answer under a key that held one. */
function hiddenLike(request: Props, answer: Props = {}): Props {
  const hide = (key: string) => JSON.stringify(request[key] ?? null).includes(SECRET);
  const entries = Object.entries(Struct.fromJavaScript(answer).toJavaScript());
  return Object.fromEntries(entries.map(([key, value]) => [key, hide(key) ? { [SIGNATURE]: SECRET, value } : value]));
}

async function dynamicProvider(config: Props, run: string, log: Log): Promise<Provider> {
  const lifecycle = createLifecycle({ config: ownConfig(config), run });
  const of = (urn: string) => methodsFor(urn.split("::")[2]!.split(":").at(-1) as any, lifecycle, log);
  const keepingState = (request: Props) => (error) => {
    const partial = error.id && { id: error.id, outputs: hiddenLike(request, error.properties) };
    throw Object.assign(error, { partial });
  };
  return {
    async check(urn, olds, news) {
      const { inputs, failures = [] } = await of(urn).check(revealed(olds), revealed(news));
      return { inputs: hiddenLike(news, inputs), failures: failures.map(({ reason }) => reason) };
    },
    diff: ({ urn, id, outputs }, news) => of(urn).diff(id, revealed(outputs), revealed(news)),
    async create(urn, inputs, preview) {
      if (preview) return { id: "", outputs: inputs };
      const { id, outs } = await of(urn).create(revealed(inputs)).catch(keepingState(inputs));
      return { id, outputs: hiddenLike(inputs, outs) };
    },
    async read(old) {
      const { id = "", props, inputs } = await of(old.urn).read(old.id, revealed(old.outputs));
      return { id, inputs: hiddenLike(old.inputs, inputs), outputs: hiddenLike(old.outputs, props) };
    },
    async update({ urn, id, outputs }, news, preview) {
      if (preview) return news;
      const { outs } = await of(urn).update(id, revealed(outputs), revealed(news)).catch(keepingState(news));
      return hiddenLike(news, outs);
    },
    delete: ({ urn, id, outputs }) => of(urn).delete(id, revealed(outputs)),
    close: () => lifecycle.close(),
  };
}

function errorOf({ details, metadata }): Error {
  const [status] = metadata?.get("grpc-status-details-bin") ?? [];
  const detail = status && Status.deserializeBinary(new Uint8Array(status)).getDetailsList()[0]!.getValue_asU8();
  const failed = detail && pb.ErrorResourceInitFailed.deserializeBinary(detail);
  const partial = failed && { id: failed.getId(), outputs: failed.getProperties()!.toJavaScript() };
  return Object.assign(new Error(details), { details, partial });
}

async function pluginProvider(config: Props, run: string, log: Log): Promise<Provider> {
  const { methods, close } = createService(run, log);
  const struct = Struct.fromJavaScript;
  // Pulumi's own classes write each request and read each response, so the plugin's reading of the protocol is on trial.
  const call = (method: string, request: object): Promise<any> => {
    const { path, requestSerialize, responseDeserialize } = ResourceProviderService[method];
    const answer = promisify(methods[path.split("/").at(-1)]!)({ request: requestSerialize(request) } as any);
    return answer.then(responseDeserialize, (status) => Promise.reject(errorOf(status)));
  };
  const about = (request, { urn, id }: Stored) => request.setUrn(urn).setId(id);
  const change = (request, old: Stored, news: Props) =>
    about(request, old).setOlds(struct(old.outputs)).setOldInputs(struct(old.inputs)).setNews(struct(news));
  const reasons = (response) => response.getFailuresList().map((failure) => failure.getReason());

  const checked = await call("checkConfig", new pb.CheckRequest().setNews(struct(ownConfig(config) as Props)));
  if (reasons(checked).length > 0) throw new Error(reasons(checked).join("\n"));
  await call("configure", new pb.ConfigureRequest().setArgs(checked.getInputs()));
  return {
    async check(urn, olds, news) {
      const answer = await call("check", new pb.CheckRequest().setUrn(urn).setOlds(struct(olds)).setNews(struct(news)));
      return { inputs: answer.getInputs().toJavaScript(), failures: reasons(answer) };
    },
    async diff(old, news) {
      const answer = await call("diff", change(new pb.DiffRequest(), old, news));
      const changes = answer.getChanges() === pb.DiffResponse.DiffChanges.DIFF_SOME;
      return { changes, replaces: answer.getReplacesList(), keys: answer.getDiffsList() };
    },
    async create(urn, inputs, preview) {
      const request = new pb.CreateRequest().setUrn(urn).setProperties(struct(inputs)).setPreview(preview);
      const answer = await call("create", request);
      return { id: answer.getId(), outputs: answer.getProperties().toJavaScript() };
    },
    async read(old) {
      const request = about(new pb.ReadRequest(), old).setInputs(struct(old.inputs));
      const answer = await call("read", request.setProperties(struct(old.outputs)));
      const [inputs, outputs] = [answer.getInputs(), answer.getProperties()].map((part) => part?.toJavaScript());
      return { id: answer.getId(), inputs, outputs };
    },
    async update(old, news, preview) {
      const answer = await call("update", change(new pb.UpdateRequest(), old, news).setPreview(preview));
      return answer.getProperties().toJavaScript();
    },
    delete: (old) =>
      call(
        "delete",
        about(new pb.DeleteRequest(), old).setOldInputs(struct(old.inputs)).setProperties(struct(old.outputs)),
      ),
    async invoke(token, args) {
      const answer = await call("invoke", new pb.InvokeRequest().setTok(token).setArgs(struct(args)));
      return answer.getReturn().toJavaScript();
    },
    close,
  };
}

/** What is one provider process under the engine. `config` is the stack's, and `run` stands for the engine's address. */
export const startProvider = (adapter: AdapterName, config: Props, run: string, log: Log): Promise<Provider> =>
  (adapter === "dynamic" ? dynamicProvider : pluginProvider)(config, run, log);
