/** How a use case tells the person of its progress, and asks them things. Its result is for its caller to show. */
interface UserInterface {
  note(text: string): void;
  /** One line that the next replaces. "" takes it away. */
  status(text: string): void;
  readonly showsStatus: boolean;
  /** Undefined where nobody is there to ask. The caller then names the flag. */
  ask(question: string): Promise<string | undefined>;
}

/** Silent until a front end attaches its own. */
export const ui: UserInterface = { note() {}, status() {}, showsStatus: false, ask: async () => undefined };

export function attachUi(frontEnd: UserInterface): void {
  Object.assign(ui, frontEnd);
}

export async function confirm(question: string): Promise<boolean | undefined> {
  const answer = await ui.ask(`${question} [y/N]`);
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}
