/** Each key path in a JSON value, with the type of what it holds: `.reviews[].name: string`. */
function fieldsOf(value, path = "") {
  // Null says only that the key is there, so a later release may fill it.
  if (value === null) return [path];
  if (Array.isArray(value)) return [path, `${path}: array`, ...value.flatMap((each) => fieldsOf(each, `${path}[]`))];
  const inner = typeof value === "object" ? Object.entries(value) : [];
  return [path, `${path}: ${typeof value}`, ...inner.flatMap(([key, each]) => fieldsOf(each, `${path}.${key}`))];
}

/** The fields that `before` has and `after` lacks, or has with another type. Both map a command to its JSON. */
export function lostFields(before, after) {
  return [...before].flatMap(([command, json]) => {
    if (!after.has(command)) return [command];
    const kept = new Set(fieldsOf(after.get(command)));
    return [...new Set(fieldsOf(json))].filter((field) => !kept.has(field)).map((field) => `${command} ${field}`);
  });
}
