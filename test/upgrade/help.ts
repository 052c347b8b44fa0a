/** The entries of a help text, as `{ heading, term, text }`. An entry's text may be wrapped over several lines. */
function entriesOf(help) {
  return help.split("\n\n").flatMap((section) => {
    const [, heading, lines] = /^(\S.*):\n( {2}\S[\s\S]*)/.exec(section) ?? [];
    if (!heading || heading === "Examples") return [];
    return lines.split(/\n(?= {2}\S)/).map((entry) => {
      const [term, ...text] = entry.trim().split(/\s{2,}/);
      return { heading, term, text: text.join(" ") };
    });
  });
}

function choicesIn(text) {
  const listed = /\(choices: ((?:"[^"]*"(?:, )?)+)/.exec(text)?.[1] ?? "";
  return [...listed.matchAll(/"([^"]*)"/g)].map(([, choice]) => choice);
}

/** `-y, --yes` gives both spellings. The name of a value is left out, since nobody types it. */
function flagsIn({ term, text }) {
  const value = (/ [<[].*/.exec(term)?.[0] ?? "").replace(/[\w-]+/, "value");
  const names = term.replace(/ [<[].*/, "").split(", ");
  return names.map((name) => ({ name, value, choices: choicesIn(text) }));
}

/** The arguments in the usage line, where `<required>`, `[optional]` and `many...` show. */
function argumentsIn(help, entries) {
  const usage = /^Usage: .*(?:\n.+)*/.exec(help)[0];
  const forms = [...usage.matchAll(/([<[])([\w-]+)(\.\.\.)?[>\]]/g)];
  return forms
    .filter(([form]) => !["[options]", "[command]"].includes(form))
    .map(([, bracket, name, dots]) => ({
      isRequired: bracket === "<",
      isMany: Boolean(dots),
      choices: choicesIn(entries.find(({ heading, term }) => heading === "Arguments" && term === name)?.text ?? ""),
    }));
}

/** Every verb that a program's help leads to, by its words: `{ flags, args, hasVerbs }`. The program itself is "". */
export async function verbsOf(machine, program, words = []) {
  const { stdout, exitCode, all } = await machine.run([process.execPath, program, ...words, "--help"]);
  if (exitCode !== 0) throw new Error(`${program} ${words.join(" ")} --help failed:\n${all}`);
  const entries = entriesOf(stdout);
  const flags = entries.filter(({ term }) => term.startsWith("-")).flatMap(flagsIn);
  const below = entries.filter(({ heading, term }) => heading !== "Arguments" && !/^(-|help$)/.test(term));
  const verbs = new Map([[words.join(" "), { flags, args: argumentsIn(stdout, entries), hasVerbs: below.length > 0 }]]);
  for (const { term } of below)
    for (const [name, verb] of await verbsOf(machine, program, [...words, term])) verbs.set(name, verb);
  return verbs;
}

/** An argument or a flag that lists no choices takes any value. */
function lostChoices(before, after) {
  return after.choices.length === 0 ? [] : before.choices.filter((choice) => !after.choices.includes(choice));
}

function lostFlags(before, after) {
  return before.flatMap((flag) => {
    const kept = after.find(({ name, value }) => name === flag.name && value === flag.value);
    return kept ? lostChoices(flag, kept).map((choice) => `${flag.name} ${choice}`) : [flag.name + flag.value];
  });
}

function lostArguments(before, after) {
  const lost = before.flatMap((argument, index) => {
    const kept = after[index];
    return kept && (kept.isMany || !argument.isMany) ? lostChoices(argument, kept) : [`with argument ${index + 1}`];
  });
  const newlyRequired = after.flatMap(({ isRequired }, index) =>
    isRequired && !before[index]?.isRequired ? [`without argument ${index + 1}`] : [],
  );
  return [...lost, ...newlyRequired];
}

/** What could be typed before and cannot now. */
export function lostUsages(before, after) {
  return [...before].flatMap(([name, { flags, args }]) => {
    const kept = after.get(name);
    if (!kept) return [name];
    return [...lostFlags(flags, kept.flags), ...lostArguments(args, kept.args)].map((lost) => `${name} ${lost}`);
  });
}
