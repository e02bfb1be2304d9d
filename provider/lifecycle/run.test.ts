import { randomUUID } from "node:crypto";
import { Run } from "./run";

test("deletes that arrive together share one look at their peers, and a later one looks again", async () => {
  const name = randomUUID();
  const [deleter, peer] = [new Run(name), new Run(name)];
  const looks = jest.spyOn(deleter.claims, "ofPeers");
  const isClaimed = async () => (await deleter.claimsNow()).ofPeers().some((other) => other.has("Topic shop/orders"));
  try {
    expect(await Promise.all([isClaimed(), isClaimed()])).toEqual([false, false]);
    expect(looks).toHaveBeenCalledTimes(1);
    peer.declare("Topic", "shop/orders");
    expect(await isClaimed()).toBe(true);
  } finally {
    for (const run of [deleter, peer]) run.claims.close();
  }
});
