// The pinned TypeScript, wherever xcheck found it. A script takes its types from the package:
// `@import TS from "typescript"`.

import { createRequire } from "node:module";

/** @type {typeof import("typescript")} */
export const ts = createRequire(import.meta.url)(process.argv[2]);
