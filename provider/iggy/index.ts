import { consumerGroups } from "./consumer-groups";
import { messages } from "./messages";
import { HttpClient } from "./http-client";
import { nodeUrls } from "./nodes";
import { clusterNodes, identify } from "./server";
import type { Credentials } from "./session";
import { tokens } from "./tokens";
import { failedWith, topology } from "./topology";
import { fetchTransport, networkTransport } from "./transport";
import type { Fetch, Iggy, Server } from "./types";
import { users } from "./users";

export { accessNameProblem, passwordProblem } from "./access-names";
export type { GroupDetails } from "./consumer-groups";
export { overwrite, readObject } from "./named-objects";
export { MAX_TOKEN_EXPIRY_MICROS, type IssuedToken, type TokenDetails } from "./tokens";
export type { NewUser, UserDetails, UserSummary } from "./users";
export { birthNow, birthOf, exactBirth, isSameBirth, RESTAMP_MICROS } from "./birth";
export { nodeUrls } from "./nodes";
export { randomId } from "./messages";
export { nameProblem } from "./names";
export {
  mergedPages,
  partitionCount,
  partitionPages,
  rewritten,
  type Gap,
  type Mark,
  type Page,
  type Range,
} from "./pages";
export { isLoopback, proxyFor } from "./proxy";
export { topicName } from "./paths";
export { badReply, field, notFound, parsed, refusal, succeeded, summary } from "./replies";
export { BODY_LIMIT, cancelled } from "./http-client";
export { DECIDING, failedWith, ifForbidden, ifLoginFails } from "./topology";
export type * from "./types";
export { OutcomeUnknown, type Write } from "./writes";

/** A follower hears of the last commit with the next heartbeat, which comes every half second. */
const TRAILING_MS = 700;

export interface IggyOptions extends Credentials {
  /** `http://` or `https://`. A path is kept in front of every route. Commas divide the nodes of a cluster. */
  readonly url: string;
  readonly caFile?: string;
  /** How long to wait for a write to show. Default: a minute. */
  readonly timeoutMs?: number;
  /** Answers instead of the network. */
  readonly fetch?: Fetch;
  /** True while no read decides a write. A follower that is alone in `url` then answers every read itself. */
  readonly mayTrail?: () => boolean;
}

/** Contacts nothing until a method is called. */
export function createIggy(options: IggyOptions): Iggy {
  const { url, caFile, fetch, timeoutMs = 60_000, mayTrail = (): boolean => false, ...credentials } = options;
  const addresses = nodeUrls(url).map((node) => new URL(node));
  const transport = fetch ? fetchTransport(fetch) : networkTransport(addresses[0]?.protocol === "https:", caFile);
  const http = new HttpClient(addresses, credentials, transport, timeoutMs, mayTrail);
  let identified: Promise<Server> | undefined;
  const server = (): Promise<Server> =>
    (identified ??= identify(http).catch((error: unknown) => {
      identified = undefined;
      throw error;
    }));
  const streamsAndTopics = topology(http, server);
  const requests: Pick<Iggy, "request" | "deliver" | "server" | "as"> = {
    request: (request) => http.request(request),
    deliver: (write) => http.deliver(write),
    server,
    async as(other, work) {
      const attempt = (): ReturnType<typeof work> => {
        const client = createIggy({ url, caFile, fetch, timeoutMs, mayTrail, ...other });
        return work(client).finally(() => client.close());
      };
      try {
        return await attempt();
      } catch (error) {
        // Among several nodes, the leader has refused the login too.
        const doubtful = failedWith(error, "deployment/login-failed") && addresses.length === 1;
        if (!doubtful || !(await http.isCluster())) throw error;
        await http.pause(TRAILING_MS);
        return attempt();
      }
    },
  };
  return {
    ...requests,
    ...streamsAndTopics,
    ...messages(http, { ...streamsAndTopics, server }),
    users: users(requests, credentials),
    tokens: tokens(requests),
    groups: consumerGroups(requests),
    nowMicros: () => http.nowMicros(),
    cluster: () => clusterNodes(http),
    logOut: () => http.logOut(),
    close: () => http.close(),
  };
}
