import { closing } from "../iggy/fixtures/servers";
import { deployed } from "./fixtures/stack";

test("a name that YAML took for a number is asked for in quotes", async () => {
  const { lifecycle } = closing(await deployed()).run();
  await expect(lifecycle.lookup("getSchema", { name: 2024 })).rejects.toThrow("put it in quotes");
});
