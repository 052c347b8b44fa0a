import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);

/**
 * Temporal's client builds every protobuf type as it loads, which is a third of a verb's start. This leaves out
 * those that no client uses (the worker's core, and Temporal Cloud's account API), and ships the rest as JSON text,
 * which parses faster than a literal. The worker's own package is not bundled, and keeps them all.
 */
export const leanProtobufs = {
  name: "lean-protobufs",
  setup(build) {
    build.onLoad({ filter: /@temporalio[\\/]proto[\\/]protos[\\/]json-module\.js$/ }, ({ path }) => {
      const { coresdk: _core, ...types } = require(path).toJSON().nested;
      delete types.temporal.nested.api.nested.cloud;
      const text = JSON.stringify(JSON.stringify(types));
      return { contents: `module.exports = new (require("protobufjs/light").Root)().addJSON(JSON.parse(${text}));` };
    });
  },
};

/** zod brings its messages in fifty languages, of which abcd uses English. That is half its size. */
export const leanZod = {
  name: "lean-zod",
  setup(build) {
    build.onLoad({ filter: /[\\/]zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    }));
  },
};

/** secretlint loads a cryptography library on demand, for the one rule that opens files. abcd does not run that rule. */
export const leanSecretlint = {
  name: "lean-secretlint",
  setup(build) {
    build.onResolve({ filter: /^\.\/index-[\w-]+\.js$/ }, ({ kind, importer, path }) =>
      kind === "dynamic-import" && importer.includes("secretlint-rule-preset") ? { path, external: true } : undefined,
    );
  },
};

/** execa takes as long to load as several calls of git, and many commands start no other program. */
export const lazyExeca = {
  name: "lazy-execa",
  setup(build) {
    build.onResolve({ filter: /^execa$/, namespace: "file" }, ({ path }) => ({ path, namespace: "lazy" }));
    build.onLoad({ filter: /^execa$/, namespace: "lazy" }, () => ({
      contents: 'export const execa = (...args) => require("execa").execa(...args);',
      resolveDir: import.meta.dirname,
    }));
  },
};

/** `leanZod` for webpack, which bundles the workflows. */
export function withLeanZod(config) {
  const english = join(dirname(require.resolve("zod/package.json")), "v4/locales/en.js");
  const alias = { ...config.resolve.alias, [join(dirname(english), "index.js")]: english };
  return { ...config, resolve: { ...config.resolve, alias } };
}

/** The worker parses the bundle's source map as it starts. A stack trace needs the map's positions, and not its copy of the source. */
export function withoutSources(code) {
  return code.replace(/(sourceMappingURL=data:[^,]*,)(\S+)\s*$/, (_, head, encoded) => {
    const { sourcesContent: _sources, ...map } = JSON.parse(Buffer.from(encoded, "base64"));
    return head + Buffer.from(JSON.stringify(map)).toString("base64");
  });
}
