export const ENTRY_STATES = ["working", "waiting", "done", "dropped"] as const;

export const CREDENTIAL_KINDS = [
  "app-installation-token",
  "model-service-key",
  "signing-key",
  "host-login",
  "forge-token",
] as const;

export const CREDENTIAL_SCOPES = [
  "contents-read",
  "contents-write",
  "pull-requests",
  "issues",
  "releases",
  "workflows",
  "model-service",
  "signing",
] as const;
