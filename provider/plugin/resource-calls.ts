import { definitions, PartialFailure, type Call, type Kind, type Lifecycle } from "../resources";
import { parsePath } from "./property-paths";
import type { Request, Response } from "./protocol";
import { checkFailures, diffResponse, InitFailed } from "./responses";
import { givenSecrets, hidingNewSecrets, sendSecretly } from "./secrecy";
import { kindOf, lookupOf } from "./tokens";
import { receive, secretsIn, send } from "./values";

/** What a request about a resource is answered with. */
export interface Context extends Pick<Call, "log" | "signal" | "resource"> {
  readonly lifecycle: Lifecycle;
}

/** The engine gives a custom time-out in seconds, and 0 for none. */
function callFor(
  { log, signal, resource }: Context,
  secrets: readonly string[],
  seconds = 0,
  ignored: readonly string[] = [],
): Call {
  return {
    log,
    signal,
    resource,
    secrets,
    timeoutMs: seconds > 0 ? seconds * 1000 : undefined,
    ignored: ignored.map(parsePath),
  };
}

function keepingState(kind: Kind, secrets: readonly string[]): (error: unknown) => never {
  return (error) => {
    if (!(error instanceof PartialFailure)) throw error;
    throw new InitFailed(error.message, error.stored.id, sendSecretly(kind, error.stored.state, secrets));
  };
}

export async function check(request: Request<"Check">, context: Context): Promise<Response<"Check">> {
  const kind = kindOf(request.urn);
  const [olds, news] = [receive(request.olds), receive(request.news)];
  // A finding about an edit can quote the old value. An id that was secret once is no fault of the new inputs.
  const ids: readonly string[] = definitions[kind].idInputs;
  const secrets = givenSecrets(kind, news, olds).filter((key) => news.secrets.includes(key) || !ids.includes(key));
  const { inputs, failures } = await context.lifecycle.check(kind, olds.props, news.props, callFor(context, secrets));
  return { inputs: sendSecretly(kind, inputs, givenSecrets(kind, news)), failures: checkFailures(failures) };
}

export async function diff(request: Request<"Diff">, context: Context): Promise<Response<"Diff">> {
  const [kind, id] = [kindOf(request.urn), request.id];
  const [state, news] = [receive(request.olds), receive(request.news)];
  const call = callFor(context, givenSecrets(kind, news, secretsIn(request.oldInputs)), 0, request.ignoreChanges);
  const plan = await context.lifecycle.diff(kind, { id, state: state.props }, news.props, call);
  return diffResponse(hidingNewSecrets(plan, state, news));
}

export async function create(request: Request<"Create">, context: Context): Promise<Response<"Create">> {
  const kind = kindOf(request.urn);
  const inputs = receive(request.properties);
  const secrets = givenSecrets(kind, inputs);
  // Every SDK takes a known id to mean that the object exists, and would run the lookups that depend on it.
  const { id, state } = request.preview
    ? { id: "", state: context.lifecycle.preview(kind, undefined, inputs.props) }
    : await context.lifecycle
        .create(kind, inputs.props, callFor(context, secrets, request.timeout))
        .catch(keepingState(kind, secrets));
  return { id, properties: sendSecretly(kind, state, secrets) };
}

export async function read(request: Request<"Read">, context: Context): Promise<Response<"Read">> {
  const kind = kindOf(request.urn);
  const [state, inputs] = [receive(request.properties), receive(request.inputs)];
  const secrets = givenSecrets(kind, inputs);
  const call = callFor(context, secrets, request.timeout);
  const found = await context.lifecycle.read(kind, request.id, state.props, inputs.props, call);
  if (!found) return {};
  return {
    id: found.id,
    properties: sendSecretly(kind, found.state, [...secrets, ...state.secrets]),
    inputs: sendSecretly(kind, found.inputs, secrets),
  };
}

export async function update(request: Request<"Update">, context: Context): Promise<Response<"Update">> {
  const kind = kindOf(request.urn);
  const old = { id: request.id, state: receive(request.olds).props };
  const news = receive(request.news);
  const secrets = givenSecrets(kind, news);
  const quotable = givenSecrets(kind, news, secretsIn(request.oldInputs));
  const call = callFor(context, quotable, request.timeout, request.ignoreChanges);
  const state = request.preview
    ? context.lifecycle.preview(kind, old, news.props)
    : await context.lifecycle.update(kind, old, news.props, call).catch(keepingState(kind, secrets));
  return { properties: sendSecretly(kind, state, secrets) };
}

export async function remove(request: Request<"Delete">, context: Context): Promise<Response<"Delete">> {
  const kind = kindOf(request.urn);
  const old = { id: request.id, state: receive(request.properties).props };
  const call = callFor(context, givenSecrets(kind, secretsIn(request.oldInputs)), request.timeout);
  await context.lifecycle.delete(kind, old, call);
  return {};
}

/** An answer that was looked up by a secret is secret. */
export async function invoke(request: Request<"Invoke">, { lifecycle }: Context): Promise<Response<"Invoke">> {
  const { props, secrets } = receive(request.args);
  const answer = await lifecycle.lookup(lookupOf(request.tok), props);
  return { return: send(answer, secrets.length > 0 ? Object.keys(answer) : []) };
}
