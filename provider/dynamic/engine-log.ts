import { promisify } from "node:util";
import { Client, credentials } from "@grpc/grpc-js";

export type EngineLog = (severity: "warning" | "info", text: string, urn?: string) => Promise<void>;

/** Only the engine's Log call makes a real warning: what a provider prints shows as a plain message. */
export function engineLog(address: string): EngineLog {
  let client: Client | undefined;
  // Pulumi's generated client refuses credentials from another copy of gRPC, and npm may have installed two.
  const send = promisify((request: Buffer, done: (error: Error | null) => void) => {
    client ??= new Client(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
    const asIs = (bytes: Buffer): Buffer => bytes;
    client.makeUnaryRequest("/pulumirpc.Engine/Log", asIs, asIs, request, done);
  });
  const log: EngineLog = async (severity, text, urn = "") => {
    const { LogRequest, LogSeverity } = await import("@pulumi/pulumi/proto/engine_pb.js");
    const request = new LogRequest();
    request.setSeverity(severity === "warning" ? LogSeverity.WARNING : LogSeverity.INFO);
    request.setMessage(text);
    request.setUrn(urn);
    await send(Buffer.from(request.serializeBinary()));
  };
  // A step that has written must still return its result when the engine no longer listens.
  return (severity, text, urn) => log(severity, text, urn).catch(() => console.error(text));
}
