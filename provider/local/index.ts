export { resourceIdOf } from "./backends";
export { openLocal, type LocalDeployment } from "./deployment";
export { localOptionsFromUrl, type Behaviour, type LocalBackend, type LocalOptions } from "./options";
export type { RowsPage } from "./projector";
export { serveLocal, type LocalServer, type ServerOptions } from "./server";
