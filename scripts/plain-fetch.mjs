// Stands for undici in the cloud bundle, which it would make half a megabyte larger. Node's own fetch takes a proxy
// only where NODE_USE_ENV_PROXY is set.

export class EnvHttpProxyAgent {}

export function fetch(url, { dispatcher, ...options }) {
  return globalThis.fetch(url, options);
}
