// Loads a source as TypeScript does, and finds the files that give its names their meaning.
//
// A tsconfig may cover thousands of files, of which only the source's imports and some global
// declarations matter. So the program starts from the source alone. Each file of the tsconfig that
// declares a global name which the program mentions is then added, until no more are found.

import { dirname } from "node:path";
import { plugAndPlayRoot, withPlugAndPlay } from "./pnp.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/**
 * @typedef {object} Loaded
 * @property {TS.Program} program
 * @property {TS.SourceFile} source
 * @property {TS.SourceFile[]} files all but TypeScript's own library
 * @property {string[]} configs the tsconfig and those that it extends
 * @property {Covered} covered
 * @property {{ tsconfig?: string, module?: string }} compilation as manifest.Compilation
 * @property {string[]} packages the package.json files that module resolution read
 *
 * @typedef {{ include: string[], exclude: string[] }} Covered the globs that say which files the tsconfig covers
 */

/**
 * These override the project's options. They describe how xcheck bundles and runs the code, and
 * keep `null` and `undefined` in the types that mention them.
 * @type {TS.CompilerOptions}
 */
const FIXED_OPTIONS = {
  target: ts.ScriptTarget.ESNext,
  lib: ["lib.esnext.d.ts"],
  noLib: false,
  noResolve: false,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  allowJs: true,
  resolveJsonModule: true,
  strictNullChecks: true,
  noEmit: true,
};

/** @type {Map<string, TS.SourceFile>} */
const parsed = new Map();

/**
 * Parses a file, with CRLF read as LF, unless it is as it was at the last request.
 * @param {string} path
 * @param {TS.CreateSourceFileOptions | TS.ScriptTarget} options
 */
function parse(path, options) {
  const text = ts.sys.readFile(path)?.replaceAll("\r\n", "\n");
  if (text === undefined) return undefined;
  if (parsed.get(path)?.text !== text) parsed.set(path, ts.createSourceFile(path, text, options, true));
  return parsed.get(path);
}

/** @typedef {{ options: TS.CompilerOptions, fileNames: string[], configs: string[], covered: Covered }} Config */

/**
 * @param {string} path
 * @returns {Config & { references: string[] }}
 */
function parseConfig(path) {
  const config = ts.readJsonConfigFile(path, ts.sys.readFile);
  const { options, fileNames, raw, projectReferences = [] } = ts.parseJsonSourceFileConfigFileContent(config, ts.sys, dirname(path), undefined, path);
  /** @type {(globs: unknown) => string[]} */
  const listed = (globs) => (Array.isArray(globs) ? globs.filter((glob) => typeof glob === "string") : []);
  const covered = { include: listed(raw.include ?? (raw.files ? [] : ["**/*"])), exclude: listed(raw.exclude ?? [options.outDir, options.declarationDir]) };
  const references = projectReferences.map((reference) => ts.resolveProjectReferencePath(reference)).filter(ts.sys.fileExists);
  return { options, fileNames, configs: [path, ...(config.extendedSourceFiles ?? []).filter(ts.sys.fileExists)], covered, references };
}

/**
 * Reads the nearest tsconfig.json above a source. Where that leaves the source to one of its references,
 * as Vite's templates do, the reference applies, as it does in an editor.
 * @param {string} source
 * @returns {Config} with the one that applies first among the configs
 */
function readConfig(source) {
  const path = ts.findConfigFile(dirname(source), ts.sys.fileExists);
  if (!path) return { options: {}, fileNames: [], configs: [], covered: { include: [], exclude: [] } };
  const nearest = parseConfig(path);
  const read = new Map([[path, nearest]]);
  for (const config of read.values()) { // a Map also yields what is added on the way
    if (config.fileNames.includes(source)) return { ...config, configs: [config, ...read.values()].flatMap(({ configs }) => configs) };
    for (const reference of config.references) read.set(reference, read.get(reference) ?? parseConfig(reference));
  }
  return { ...nearest, configs: [...read.values()].flatMap(({ configs }) => configs) };
}

/** @type {(source: string, config: Config) => Loaded["compilation"]} */
function compilationOf(source, { configs: [path], options: { module = ts.ModuleKind.Preserve } }) {
  const followsNode = module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
  return {
    tsconfig: path === ts.findConfigFile(dirname(source), ts.sys.fileExists) ? undefined : path,
    module: followsNode ? "node" : module === ts.ModuleKind.CommonJS ? "commonjs" : undefined,
  };
}

/**
 * @param {TS.Statement} statement
 * @returns {string[]} the names that it declares, or the specifier of a `declare module`
 */
function declaredNames(statement) {
  const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
  return declarations.flatMap((declaration) => {
    const { name } = /** @type {{ name?: TS.Node }} */ (declaration);
    return name && (ts.isIdentifier(name) || ts.isStringLiteral(name)) ? [name.text] : [];
  });
}

/**
 * @param {string} path
 * @returns {string[]} the global names and the modules that the file declares or augments
 */
function globalNames(path) {
  const text = ts.sys.readFile(path) ?? "";
  const isPlainModule = /^(import|export)\s/m.test(text) && !/\bdeclare\s+(global|module)\b/.test(text);
  if (isPlainModule && !path.endsWith(".d.ts")) return []; // most files, which need not be parsed
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.ESNext);
  return file.statements.flatMap((statement) => {
    if (!ts.isModuleDeclaration(statement)) return ts.isExternalModule(file) ? [] : declaredNames(statement);
    if (statement.flags & ts.NodeFlags.GlobalAugmentation) return /** @type {TS.ModuleBlock} */ (statement.body).statements.flatMap(declaredNames);
    if (!ts.isStringLiteral(statement.name)) return ts.isExternalModule(file) ? [] : declaredNames(statement);
    // A relative specifier is spelled differently in each file, so the augmented names stand for it.
    const members = statement.body && ts.isModuleBlock(statement.body) ? statement.body.statements.flatMap(declaredNames) : [];
    return statement.name.text.startsWith(".") ? members.map((name) => `.${name}`) : [statement.name.text];
  });
}

/**
 * @param {TS.SourceFile} file
 * @returns {Set<string>} what globalNames may list for a file that this one depends on
 */
function mentionedNames(file) {
  const own = file.statements.flatMap(declaredNames);
  const names = new Set(own.map((name) => `.${name}`));
  /** @type {(node: TS.Node) => void} */
  const visit = (node) => {
    const isProperty = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
    if (ts.isStringLiteral(node) || (ts.isIdentifier(node) && !isProperty)) names.add(node.text);
    ts.forEachChild(node, visit);
  };
  ts.forEachChild(file, visit);
  for (const name of own) names.delete(name);
  return names;
}

/**
 * Tells an installed package from the project. A workspace package is known by its real path,
 * which lies outside node_modules.
 * @param {string} path
 * @param {string} source
 */
export function isInstalled(path, source) {
  return path.split("/node_modules/").length > source.split("/node_modules/").length;
}

/**
 * @param {string} path of the source
 * @param {boolean} [withPlatform] adds the declarations of Node and of the browser, which take longer to parse than all else
 * @returns {Loaded}
 */
export function load(path, withPlatform = false) {
  const config = readConfig(path);
  const options = { ...config.options, ...FIXED_OPTIONS, customConditions: ["node", ...(config.options.customConditions ?? [])] };
  /** @type {Set<string>} */
  const packages = new Set();
  /** @type {TS.CompilerHost} */
  const onDisk = {
    ...ts.createCompilerHost(options),
    getSourceFile: parse,
    getCurrentDirectory: () => dirname(path),
    readFile(name) {
      if (name.endsWith("/package.json")) packages.add(name);
      return ts.sys.readFile(name);
    },
  };
  const yarnRoot = plugAndPlayRoot(path);
  const host = yarnRoot ? withPlugAndPlay(yarnRoot, onDisk) : onDisk;
  if (withPlatform) {
    options.lib = [...(options.lib ?? []), ...(config.options.lib ?? ["lib.dom.d.ts"])];
    options.types = [...ts.getAutomaticTypeDirectiveNames(options, host), "node"];
  }
  const globals = config.fileNames.map((name) => ({ name, declares: globalNames(name) })).filter(({ declares }) => declares.length > 0);

  const roots = [path];
  for (;;) {
    const program = ts.createProgram(roots, options, host);
    const files = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
    const mentioned = globals.length === 0 ? [] : files.filter((file) => !isInstalled(file.fileName, path)).map(mentionedNames);
    const needed = globals.filter(({ name, declares }) =>
      !roots.includes(name) && !program.getSourceFile(name) && declares.some((declared) => mentioned.some((names) => names.has(declared))));
    if (needed.length === 0) {
      const source = /** @type {TS.SourceFile} */ (program.getSourceFile(path));
      const { configs, covered } = config;
      return { program, source, files, configs, covered, compilation: compilationOf(path, config), packages: [...packages] };
    }
    roots.push(...needed.map(({ name }) => name));
  }
}

/**
 * @param {TS.Node} node
 * @param {number} [position] in the node's file; by default the node's start
 * @returns {number} its line, from 1
 */
export function lineOf(node, position = node.getStart()) {
  return node.getSourceFile().getLineAndCharacterOfPosition(position).line + 1;
}

/**
 * Calls visit for a node and for all that lie in it.
 * @param {TS.Node} node
 * @param {(node: TS.Node) => void} visit
 */
export function walk(node, visit) {
  visit(node);
  ts.forEachChild(node, (child) => walk(child, visit));
}
