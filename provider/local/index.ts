export { resourceIdOf } from "./backends";
export { openLocal, type LocalDeployment } from "./deployment";
export { localOptionsFromUrl, type Behaviour, type LocalBackend, type LocalOptions } from "./options";
export { serveLocal, type LocalServer } from "./server";
