export const Exit = {
  done: 0,
  refused: 1,
  usage: 2,
  held: 3,
  login: 4,
  confirm: 5,
  pending: 8,
} as const;

export type ExitCode = (typeof Exit)[keyof typeof Exit];
