import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Env } from "./engine-cli";

// A passphrase costs every command a million rounds of key derivation. So test stacks have a random key, kept by this
// stand-in for Vault's transit API. It returns the key as it came; secrets in state are encrypted all the same.

export const SECRETS_PROVIDER = "hashivault://test";

const server = createServer(async (request, response) => {
  const { plaintext, ciphertext } = (await json(request)) as Record<string, string>;
  const key = plaintext ?? ciphertext;
  response.setHeader("connection", "close").end(JSON.stringify({ data: { plaintext: key, ciphertext: key } }));
});
afterAll(() => void server.close());

let listening: Promise<unknown> | undefined;

/** The environment in which the engine finds it. */
export async function keyService(): Promise<Env> {
  await (listening ??= once(server.listen(0, "127.0.0.1"), "listening"));
  return { VAULT_SERVER_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, VAULT_SERVER_TOKEN: "test" };
}
