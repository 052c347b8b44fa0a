export interface Option {
  /** As typed, without its value: `-n`, or `--no-veri`. */
  readonly name: string;
  readonly value?: string;
}

export interface Arguments {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
}

export interface Grammar {
  /** The options that take a value, attached or as the next word. */
  readonly valued?: readonly string[];
  /** Short options whose value, if they have one, is attached. */
  readonly attached?: readonly string[];
  /** The first operand ends the options, as for a program that runs another. */
  readonly stopsAtOperand?: true;
}

/** Whether `typed` names the option. git and GNU programs take any start of a long one. */
export function names(typed: string, option: string): boolean {
  return typed === option || (/^--./.test(typed) && option.startsWith(typed));
}

/** Splits another program's arguments as getopt would. Node's parseArgs knows no abbreviations and no optional values. */
export function readArguments(words: readonly string[], grammar: Grammar): Arguments {
  const { valued = [], attached = [], stopsAtOperand } = grammar;
  const options: Option[] = [];
  const operands: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    if (word.startsWith("--")) {
      const [name = "", ...value] = word.split("=");
      const takesNext = value.length === 0 && valued.some((option) => names(name, option));
      options.push({ name, value: takesNext ? rest.shift() : value.join("=") });
    } else if (word.startsWith("-")) {
      const cluster = [...word.slice(1)].map((letter) => `-${letter}`);
      const at = cluster.findIndex((name) => valued.includes(name) || attached.includes(name));
      options.push(...(at === -1 ? cluster : cluster.slice(0, at)).map((name) => ({ name })));
      const name = cluster[at];
      if (name) options.push({ name, value: word.slice(at + 2) || (valued.includes(name) ? rest.shift() : "") });
    } else {
      operands.push(word);
      if (stopsAtOperand) break;
    }
  }
  return { options, operands: [...operands, ...rest] };
}
