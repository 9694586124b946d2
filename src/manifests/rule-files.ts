import { realpathSync } from 'node:fs';
import type { HouseRule } from '../constructs/house-rule';
import { DiagnosticError, headlineOf, lineOfError } from '../core/diagnostic';
import { isMap } from '../core/json';
import { readText } from '../core/text-file';
import { houseRuleFault } from '../model/house-rules';
import { findTsNode, TS_NODE_OPTIONS } from '../tools/ts-node';

/** A house rule, and the file that exports it. */
export interface LoadedRule {
  readonly rule: HouseRule;
  readonly file: string;
}

/** Runs a JavaScript or TypeScript file, and takes the house rules that it exports, singly or in lists and maps. */
export function loadRules(file: string): LoadedRule[] {
  // For its message where the file is missing.
  readText(file);
  if (!/\.(?:ts|[cm]?js)$/.test(file)) {
    const next = 'Name a .ts or .js file. For a rule written in Python, call Checks.add in the Python app.';
    throw refusal(file, 'house rules are loaded from TypeScript and JavaScript files only', next);
  }
  const exported = exportsOf(file);
  // A set visits what is added to it meanwhile, and nothing twice.
  const found = new Set([exported]);
  for (const value of found) {
    const isGroup = value === exported || Array.isArray(value) || isMap(value);
    if (isGroup && !isMeantAsRule(value)) for (const inner of Object.values(Object(value))) found.add(inner);
  }
  const candidates = [...found];
  const rules = candidates.filter(isMeantAsRule);
  if (rules.length === 0) {
    const next = 'Export each rule: an object with code, severity, next and check, or an instance of your class.';
    throw refusal(file, 'this file exports no house rule', next);
  }
  const faults = rules.flatMap((rule) => houseRuleFault(rule) ?? []);
  if (faults.length > 0) throw new DiagnosticError(faults.map((fault) => ({ ...fault, file })));
  const unused = candidates.find((each) => isRuleClass(each) && !rules.some((rule) => rule instanceof each));
  if (isRuleClass(unused)) {
    const message = `this file exports the class ${unused.name}, and no rule of that class`;
    throw refusal(file, message, `Export an instance too: new ${unused.name}().`);
  }
  return rules.map((rule) => ({ rule, file }));
}

/** A file may export constants and helpers too. A rule that lacks a member must be refused, and not taken for one. */
function isMeantAsRule(value: unknown): value is HouseRule {
  if (typeof value !== 'object' || value === null) return false;
  return (
    ['check', 'review'].some((method) => typeof Object(value)[method] === 'function') ||
    ('code' in value && ('severity' in value || 'next' in value))
  );
}

function isRuleClass(value: unknown): value is new () => HouseRule {
  return typeof value === 'function' && typeof value.prototype?.check === 'function';
}

/* eslint-disable @typescript-eslint/no-require-imports -- the user's files, and the user's ts-node */
function exportsOf(file: string): unknown {
  // A program that runs under ts-node has its own settings, which a second registration would replace.
  if (file.endsWith('.ts') && !require.extensions['.ts']) {
    const tsNode = findTsNode(file, 'ts-node');
    if (!tsNode)
      throw refusal(
        file,
        'ts-node is needed to load this TypeScript file, and is not installed in its project',
        'Run npm install --save-dev ts-node typescript there, or name a .js file.',
      );
    require(tsNode).register({ transpileOnly: true, compilerOptions: TS_NODE_OPTIONS });
  }
  try {
    return require(realpathSync(file));
  } catch (error) {
    const message = `the house rules could not be loaded: ${headlineOf(error)}`;
    const line = lineOfError(error, realpathSync(file));
    throw new DiagnosticError({ code: 'invalid-rule', file, line, message, next: 'Correct the file.' });
  }
}

function refusal(file: string, message: string, next: string): DiagnosticError {
  return new DiagnosticError({ code: 'invalid-rule', file, message, next });
}
