import { withRepeating } from "../lifecycle/secrecy";
import { remembersInput } from "../lifecycle/state";
import { definitions, MEMORY, type Kind, type Plan, type Props } from "../resources";
import { send, type Received } from "./values";

/** The secrets that the program passed, without those that only follow from them. */
export function givenSecrets(kind: Kind, ...received: readonly Pick<Received, "secrets">[]): string[] {
  const following = [MEMORY, ...Object.keys(definitions[kind].repeats ?? {})];
  return [...new Set(received.flatMap(({ secrets }) => secrets))].filter((key) => !following.includes(key));
}

/** Wraps each secret input, whatever repeats one, and what is always secret. */
export function sendSecretly(kind: Kind, props: Props, given: readonly string[]): Uint8Array {
  const secrets = withRepeating(definitions[kind], [...given, ...(definitions[kind].secrets ?? [])]);
  return send(props, secrets.some((key) => remembersInput(props, key)) ? [...secrets, MEMORY] : secrets);
}

/** The engine keeps the outputs of an unchanged resource, so an input that has become secret would stay there in clear. */
export function hidingNewSecrets(plan: Plan, state: Received, inputs: Received): Plan {
  const exposed = inputs.secrets.filter((key) => key in state.props && !state.secrets.includes(key));
  if (plan.action !== "same" || exposed.length === 0) return plan;
  return { action: "update", changes: exposed.map((key) => ({ path: [key], kind: "update" })), forced: true };
}
