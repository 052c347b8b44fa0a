import plist from "plist";

/** A background service of the person's own, which starts at login and again after a crash. */
export interface Service {
  readonly name: string;
  readonly command: readonly string[];
  readonly variables: Readonly<Record<string, string>>;
}

// In both forms, the server and the local sessions that a worker starts must outlive it. And a clean exit is not
// restarted, since that is how a worker gives way to `server stop` or to a newer abcd.

export function systemdUnit({ command, variables }: Service): string {
  const quoted = (word: string): string => JSON.stringify(word).replaceAll("%", "%%");
  const [program = "", ...args] = command.map(quoted);
  return [
    "[Unit]",
    "Description=abcd worker",
    "",
    "[Service]",
    `ExecStart=${[program, ...args.map((word) => word.replaceAll("$", "$$$$"))].join(" ")}`,
    ...Object.entries(variables).map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`),
    "Restart=on-failure",
    "RestartSec=10",
    "KillMode=process",
    "",
    "[Install]",
    "WantedBy=default.target",
    "",
  ].join("\n");
}

export function launchdAgent({ name, command, variables }: Service): string {
  return `${plist.build({
    Label: name,
    ProgramArguments: [...command],
    EnvironmentVariables: variables,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    AbandonProcessGroup: true,
  })}\n`;
}
