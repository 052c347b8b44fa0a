import { type AnyNode, type Program, parse } from "acorn";
import { newlineOf } from "./hunk.ts";

/** Functions that are known to take configuration objects as their arguments. */
const COMBINES_CONFIGS = /^(?:defineConfig|(?:tseslint|tsEslint|typescriptEslint|ts)\.config)$/;

/**
 * A flat ESLint configuration with a global ignore as its first entry. The file is code, so it is parsed and never run:
 * undefined unless it plainly exports a list of entries.
 */
export function withEslintIgnore(text: string, pattern: string): string | undefined {
  const program = parsed(text);
  const [first] = (program && entriesOf(exportedBy(program), program, text)) ?? [];
  if (!first) return undefined;
  const quote = text.split("'").length > text.split('"').length ? "'" : '"';
  const entry = `{ ignores: [${quote}${pattern}${quote}] },`;
  const opening = text.slice(0, first.start);
  const indent = /\n([ \t]*)$/.exec(opening)?.[1];
  if (indent === undefined) return `${opening}${entry} ${text.slice(first.start)}`;
  // Above the first entry's own comments.
  const at = opening.search(/(?<=\n)(?:[ \t]*\/\/(?!.*\*\/).*\r?\n)*[ \t]*$/);
  return text.slice(0, at) + indent + entry + newlineOf(text) + text.slice(at);
}

function parsed(text: string): Program | undefined {
  try {
    return parse(text, { ecmaVersion: "latest", sourceType: "module" });
  } catch {
    // TypeScript's own syntax, or a fault that is ESLint's to report.
    return undefined;
  }
}

function exportedBy({ body }: Program): AnyNode | undefined {
  const exports = body.flatMap((statement): AnyNode[] => {
    if (statement.type === "ExportDefaultDeclaration") return [statement.declaration];
    const expression = statement.type === "ExpressionStatement" ? statement.expression : undefined;
    return expression?.type === "AssignmentExpression" && nameOf(expression.left) === "module.exports"
      ? [expression.right]
      : [];
  });
  return exports.length === 1 ? exports[0] : undefined;
}

function entriesOf(node: AnyNode | undefined, program: Program, text: string): (AnyNode | null)[] | undefined {
  if (node?.type === "ArrayExpression") return node.elements;
  if (node?.type === "CallExpression" && COMBINES_CONFIGS.test(nameOf(node.callee))) {
    const [first] = node.arguments;
    return first?.type === "ArrayExpression" ? first.elements : node.arguments;
  }
  // Code that reaches into the list, as in `config[0].rules = …`, counts on its order.
  if (node?.type !== "Identifier" || text.includes(`${node.name}[`) || text.includes(`${node.name}.`)) return undefined;
  const value = program.body
    .flatMap((statement) =>
      statement.type === "VariableDeclaration" && statement.kind === "const" ? statement.declarations : [],
    )
    .find(({ id }) => nameOf(id) === node.name)?.init;
  return value && value.type !== "Identifier" ? entriesOf(value, program, text) : undefined;
}

function nameOf(node: AnyNode): string {
  if (node.type === "MemberExpression") return `${nameOf(node.object)}.${nameOf(node.property)}`;
  return node.type === "Identifier" ? node.name : "";
}
