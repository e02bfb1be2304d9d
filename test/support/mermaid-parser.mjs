import { JSDOM } from "jsdom";

globalThis.window = new JSDOM().window;
const loading = import("mermaid");

process.on("message", async (source) => {
  try {
    const { default: mermaid } = await loading;
    process.send({ type: (await mermaid.parse(source)).diagramType });
  } catch (error) {
    process.send({ error: error.message });
  }
});
