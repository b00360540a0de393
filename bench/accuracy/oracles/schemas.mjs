// Ground truth for the members that a zod, Prisma or Drizzle schema declares: their reads, and the keys of
// literals that fill them. It comes from the TypeScript compiler's checker.
// Needs Node 20 and a project that is installed, with `typescript` in its root and any Prisma client generated.
// Run: node schemas.mjs ROOT TSCONFIG OUT.tsv [SCHEMA.prisma]
//
// Every other use is listed as `other`, so that one which is taken for a schema's counts as wrong.
// @ts-check
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

/** @typedef {import('typescript').Node} Node */
/** @typedef {{kind: string, target: string}} Answer */

const [rootArg, configArg, out, schemaArg] = process.argv.slice(2);
const root = fs.realpathSync(rootArg);
/** @type {typeof import('typescript')} */
const ts = createRequire(path.join(root, 'index.js'))('typescript');

const configPath = path.join(root, configArg);
const config = ts.parseJsonConfigFileContent(ts.readConfigFile(configPath, ts.sys.readFile).config, ts.sys, path.dirname(configPath));
const program = ts.createProgram(config.fileNames, config.options);
const checker = program.getTypeChecker();
const fields = readSchema(schemaArg ? fs.readFileSync(path.join(root, schemaArg), 'utf8') : '');

/** The line of each field, by its name and then by its model, longest name first. @param {string} schema */
function readSchema(schema) {
  /** @type {Map<string, {model: string, line: number}[]>} */
  const found = new Map();
  let model = '';
  schema.split('\n').forEach((text, index) => {
    const field = /^\s+(\w+)\s+\w/.exec(text)?.[1];
    if (model && field) found.set(field, [...(found.get(field) ?? []), { model, line: index + 1 }]);
    if (/^\S/.test(text)) model = /^model (\w+)/.exec(text)?.[1] ?? '';
  });
  found.forEach((all) => all.sort((a, b) => b.model.length - a.model.length));
  return found;
}

/** @param {Node} node */
const isGenerated = (node) => /\/(\.prisma|generated|\.react-router)\//.test(node.getSourceFile().fileName);
/** @param {Node} node */
const isOwn = (node) => !isGenerated(node) && !node.getSourceFile().fileName.includes('/node_modules/');

/** @param {Node} node */
function position(node) {
  const file = node.getSourceFile();
  const { line, character } = file.getLineAndCharacterOfPosition(node.getStart());
  const before = file.text.slice(node.getStart() - character, node.getStart());
  return { path: path.relative(root, file.fileName), line: line + 1, column: [...before].length + 1 };
}

/** The field behind a member of a generated type, whose name starts with the model's.
 * @param {Node} decl @param {string} name @returns {Answer[]} */
function generatedField(decl, name) {
  const owner = ts.findAncestor(decl, (n) => ts.isTypeAliasDeclaration(n) || ts.isVariableDeclaration(n));
  const title = /** @type {import('typescript').NamedDeclaration | undefined} */ (owner)?.name?.getText().replace(/^\$/, '') ?? '';
  const field = fields.get(name)?.find(({ model }) => title.startsWith(model));
  // Kysely's types are named after the models too, and are not the client's.
  const isClient = /\/(\.prisma|zod|prisma\/models)\//.test(decl.getSourceFile().fileName);
  // The `data` of an operation is no field of that name.
  const isOperation = /Args$|WithWhere|InputEnvelope$/.test(title);
  return field && isClient && !isOperation ? [{ kind: 'prisma', target: `${schemaArg}:${field.line}` }] : [];
}

/** The declarations of the member that a literal's key fills.
 * @param {import('typescript').ObjectLiteralExpression} literal @param {string} name @returns {Node[]} */
function filledBy(literal, name) {
  // The flag `Completions` keeps the literal itself out of inference.
  const expected = /** @type {any} */ (checker).getContextualType(literal, 4)?.getNonNullableType();
  /** @type {import('typescript').Type[]} */
  const arms = expected?.isUnion() ? expected.types : expected ? [expected] : [];
  return arms.flatMap((it) => it.getProperty(name)?.declarations ?? []).filter((it) => it.parent !== literal);
}

/** The library whose schema a literal is, if it is one. @param {Node} literal */
function libraryOf(literal) {
  const call = literal.parent;
  if (!ts.isCallExpression(call) || !/(\b(object|strictObject|looseObject|extend)|Table)$/.test(call.expression.getText())) return undefined;
  return /\/node_modules\/(zod|drizzle)(-orm)?\//.exec(checker.getResolvedSignature(call)?.declaration?.getSourceFile().fileName ?? '')?.[1];
}

/** @param {Node} decl @param {string} name @returns {Answer[]} */
function answers(decl, name) {
  if (isGenerated(decl)) return generatedField(decl, name);
  if (!isOwn(decl)) return [];
  const at = position(ts.getNameOfDeclaration(/** @type {import('typescript').Declaration} */ (decl)) ?? decl);
  const literal = decl.parent;
  if (literal && ts.isObjectLiteralExpression(literal)) {
    const kind = libraryOf(literal);
    if (kind) return [{ kind, target: `${at.path}:${at.line}` }];
    // The members of a query's result are declared by the keys of its `select` or `include`.
    if (ts.isPropertyAssignment(literal.parent) && /^(select|include)$/.test(literal.parent.name.getText())) {
      const selected = filledBy(literal, name).filter(isGenerated).flatMap((it) => generatedField(it, name));
      return selected.length ? selected : [{ kind: 'unjudged', target: '' }];
    }
  }
  return [{ kind: 'other', target: `${at.path}:${at.line}` }];
}

/** The token of `a.b`, `const { b } = a` or `{ b: 1 }`, and what declares it.
 * @param {Node} node @returns {{token: Node, role: string, declarations?: Node[]} | undefined} */
function useAt(node) {
  if (ts.isPropertyAccessExpression(node)) {
    return { token: node.name, role: 'read', declarations: checker.getSymbolAtLocation(node.name)?.declarations };
  }
  if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node)) {
    return { token: node.name, role: 'key', declarations: filledBy(node.parent, node.name.getText()) };
  }
  if (!ts.isBindingElement(node) || !ts.isObjectBindingPattern(node.parent) || node.dotDotDotToken) return undefined;
  const token = node.propertyName ?? node.name;
  const whole = checker.getTypeAtLocation(node.parent).getNonNullableType();
  return { token, role: 'read', declarations: whole.getProperty(token.getText())?.declarations };
}

const rows = ['path\tline\tcolumn\tname\trole\tkind\ttargets'];
for (const file of program.getSourceFiles().filter(isOwn)) {
  /** @param {Node} node */
  const visit = (node) => {
    ts.forEachChild(node, visit);
    const use = useAt(node);
    if (!use?.declarations?.length) return;
    const name = use.token.getText();
    const found = use.declarations.flatMap((it) => answers(it, name));
    if (found.some((it) => it.kind === 'unjudged') || (!found.length && use.declarations.some(isGenerated))) return;
    const kind = found.find((it) => it.kind !== 'other')?.kind ?? 'other';
    const [at, targets] = [position(use.token), [...new Set(found.map((it) => it.target))].join('|')];
    rows.push([at.path, at.line, at.column, name, use.role, kind, targets].join('\t'));
  };
  visit(file);
}
fs.writeFileSync(out, rows.join('\n') + '\n');
console.log(`${rows.length - 1} uses`);
