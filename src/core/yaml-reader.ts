import { load, YAMLException } from 'js-yaml';
import { Diagnostic, DiagnosticError, Fault, Location } from './diagnostic';
import { formatPath, JsonMap, Path, setOwn } from './json';
import { looksGenerated } from './secrets/names';
import { GO_SCHEMA, UnsafeNumber } from './yaml-scalars';
import { YamlSyntax } from './yaml-syntax';

/** How deep maps and lists may nest. */
export const MAX_NESTING = 200;

/** How much aliases may add to a file, in characters. A map, list or scalar counts as `NODE_WEIGHT` of them. */
export const MAX_ALIAS_EXPANSION = 16 * 2 ** 20;
const NODE_WEIGHT = 16;

/** What the parser makes of a map in the place of a key, as in `{{ name }}`. kubectl refuses one. */
const MAP_AS_KEY = String({});

/** One YAML document that holds something. */
export interface YamlDocument {
  readonly value: unknown;
  /** Where the value at a path is written. */
  locate(path: Path): Location;
}

/** The documents that could be read, and what is wrong with the others. */
export interface YamlFile {
  readonly documents: YamlDocument[];
  readonly diagnostics: Diagnostic[];
}

class SourceDocument implements YamlDocument {
  public value: unknown;
  private parsedSyntax?: YamlSyntax;

  constructor(
    public readonly text: string,
    private readonly file: string,
    private readonly linesBefore: number,
  ) {}

  public get syntax(): YamlSyntax {
    return (this.parsedSyntax ??= new YamlSyntax(this.text));
  }

  public at(line: number): Location {
    return { file: this.file, line: this.linesBefore + line };
  }

  public locate(path: Path): Location {
    // Many findings are about a whole object, whose first line is known without the slow parser.
    return this.at(path.length === 0 ? firstLineWithContent(this.text) : this.syntax.lineOf(path));
  }
}

function firstLineWithContent(text: string): number {
  return text.split('\n').findIndex((line) => !/^(?:---(?=\s|$))?\s*(?:#|$)/.test(line)) + 1 || 1;
}

/** Reads YAML or JSON as kubectl does. A faulty document does not hide the faults of the next. */
export function parseYaml(text: string, file: string): YamlFile {
  const documents: YamlDocument[] = [];
  const diagnostics: Diagnostic[] = [];
  const budget = { left: text.length * NODE_WEIGHT + MAX_ALIAS_EXPANSION };
  for (const document of splitDocuments(text, file)) {
    const faults = readDocument(document, budget);
    for (const fault of faults) diagnostics.push(fault);
    if (budget.left < 0) break;
    if (faults.length === 0 && document.value !== null && document.value !== undefined) documents.push(document);
  }
  return { documents, diagnostics };
}

/** The values of every document. Throws a `DiagnosticError` for faulty YAML. */
export function parseYamlValues(text: string, file: string): unknown[] {
  const { documents, diagnostics } = parseYaml(text, file);
  if (diagnostics.length > 0) throw new DiagnosticError(diagnostics);
  return documents.map((document) => document.value);
}

/** A file cut where kubectl cuts it: at each `---` that begins a line, even inside a block of text. Joined, they are the file. */
export function documentTexts(text: string): string[] {
  return text.split(/(?<=\n)(?=\ufeff?---(?:[ \t\r\n]|$))/);
}

function* splitDocuments(text: string, file: string): Generator<SourceDocument> {
  let linesBefore = 0;
  for (const written of documentTexts(text.replace(/\r(?!\n)/g, '\n'))) {
    // Files that were joined keep their byte order marks.
    const part = written.replace(/^\ufeff/gm, '');
    const onlyDirectives = /^%YAML /m.test(part) && !/^[ \t]*[^%#\s]/m.test(part);
    for (const piece of jsonTexts(part)) {
      if (!onlyDirectives) yield new SourceDocument(piece, file, linesBefore);
      for (let at = piece.indexOf('\n'); at >= 0; at = piece.indexOf('\n', at + 1)) linesBefore++;
    }
  }
}

/** A text cut between JSON objects that follow each other, as `jq` prints them and kubectl reads them. */
function* jsonTexts(text: string): Generator<string> {
  let start = 0;
  if (/^\s*\{/.test(text)) {
    const nextObject = /\s*(?=\{)/y;
    for (let at = 0, depth = 0, isInString = false; at < text.length; at++) {
      const char = text[at];
      if (char === '\\') at++;
      else if (char === '"') isInString = !isInString;
      else if (!isInString && char === '{') depth++;
      else if (!isInString && char === '}' && --depth === 0) {
        nextObject.lastIndex = at + 1;
        // In YAML's flow style, a brace in single quotes or in a comment ends nothing.
        if (!nextObject.test(text) || (start === 0 && !isJson(text.slice(0, at + 1)))) break;
        yield text.slice(start, nextObject.lastIndex);
        start = nextObject.lastIndex;
      }
    }
  }
  yield text.slice(start);
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function readDocument(document: SourceDocument, budget: { left: number }): Diagnostic[] {
  const faults: Fault[] = [];
  try {
    // The parser counts the document and the innermost value as levels too.
    const options = {
      schema: GO_SCHEMA,
      maxDepth: MAX_NESTING + 2,
      maxTotalMergeKeys: MAX_ALIAS_EXPANSION / NODE_WEIGHT,
    };
    const loaded = load(document.text, options);
    if (document.text.includes('&')) budget.left -= expandedWeight(loaded);
    if (budget.left < 0)
      throw new RangeError(`YAML aliases add more than ${MAX_ALIAS_EXPANSION / 2 ** 20} MiB to the file`);
    document.value = expandAliases(loaded, document.text, faults);
  } catch (error) {
    if (error instanceof RangeError) return [{ ...tooLarge(error.message), ...document.at(1) }];
    if (!(error instanceof YAMLException)) throw error;
    return [{ ...syntaxFault(error, document.text), ...document.at((error.mark?.line ?? 0) + 1) }];
  }
  const overridden = /<<\s*:/.test(document.text) ? document.syntax.keysOverriddenByMerge() : [];
  return [
    ...faults.map((fault) => ({ ...fault, ...document.locate(fault.path ?? []) })),
    ...overridden.map(({ key, line }): Diagnostic => ({
      code: 'ambiguous-yaml',
      message: `${key} is set twice, directly and by a merge key (<<) below it: kubectl takes the merged value, but Flux takes the direct value`,
      next: 'Move the << to the top of its map.',
      ...document.at(line),
    })),
  ];
}

function tooLarge(message: string): Fault {
  return { code: 'input-too-large', message, next: 'Flatten the document, or use fewer aliases.' };
}

/** Uses the parser's reason alone: its full message quotes the lines around the fault, which may hold a password. */
function syntaxFault({ reason, mark }: YAMLException, text: string): Fault {
  if (reason.includes('maxDepth')) return tooLarge(`the document nests deeper than ${MAX_NESTING} levels`);
  if (reason.includes('maxTotalMergeKeys')) return tooLarge('YAML merge keys (<<) copy more than a million entries');
  if (/^(?:unidentified alias|unknown tag|undeclared tag handle|tag name|named tag handle)/.test(reason)) {
    const message =
      'a value begins with * or !, which YAML reads as an alias or a tag, and no such alias or tag is defined';
    return { code: 'invalid-yaml', message, next: 'If the value is text, put it in quotes.' };
  }
  if (reason !== 'duplicated mapping key') return { code: 'invalid-yaml', message: reason, next: syntaxAdvice(text) };
  const key = text.split('\n')[mark.line].slice(mark.column).split(':')[0].trim();
  // Where a colon or quotes are missing, what the parser takes for a key is a value.
  const isName = /^["']?[\w./-]+["']?$/.test(key) && !looksGenerated(key);
  return {
    code: 'invalid-yaml',
    message: `${isName ? `the key ${key}` : 'a key'} is given twice`,
    next: 'Merge the two entries, or remove one of them.',
  };
}

/** Text that was pasted from a page brings along what the parser's reason does not name, and the eye does not see. */
function syntaxAdvice(text: string): string {
  if (/^```/m.test(text)) return 'Remove the Markdown fence (```).';
  return text.includes('\u00a0') ? 'Replace the no-break spaces (U+00A0) with spaces.' : 'Correct the YAML.';
}

/** What a value will weigh once its aliases are copied. It is known without copying them, so a refusal costs no memory. */
function expandedWeight(value: unknown, known = new Map<object, number>()): number {
  if (typeof value !== 'object' || value === null) return NODE_WEIGHT + (typeof value === 'string' ? value.length : 0);
  let weight = known.get(value);
  if (weight !== undefined) return weight;
  // An alias inside its own anchor has no end.
  known.set(value, Infinity);
  weight = NODE_WEIGHT + (Array.isArray(value) ? 0 : Object.keys(value).join('').length);
  for (const inner of Object.values(value)) weight += expandedWeight(inner, known);
  known.set(value, weight);
  return weight;
}

/** Copies what aliases share, so that a later change to one place cannot reach another, and finds what JSON cannot hold. */
function expandAliases(root: unknown, text: string, faults: Fault[]): unknown {
  const path: (string | number)[] = [];
  const copyAt = (step: string | number, value: unknown) => {
    path.push(step);
    const result = copy(value);
    path.pop();
    return result;
  };
  const copy = (value: unknown): unknown => {
    if (path.length > MAX_NESTING) throw new RangeError(`the document nests deeper than ${MAX_NESTING} levels`);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return value.map((item, index) => copyAt(index, item));
    if (value instanceof UnsafeNumber) {
      const message = `${formatPath(path)} is a number that cozy8s cannot represent exactly, such as .inf or an integer beyond 2^53`;
      faults.push({ code: 'unsafe-number', path: [...path], message, next: 'Put it in quotes to keep it as text.' });
      return value.text;
    }
    const map: JsonMap = {};
    for (const key of Object.keys(value)) {
      if (key === MAP_AS_KEY && !text.includes(key)) {
        const message = `${formatPath(path) || 'the document'} has a map as a key, which is how YAML reads an unfilled placeholder {{ ... }}`;
        const next = 'Fill the placeholder in, or put it in quotes to keep it as text.';
        faults.push({ code: 'invalid-yaml', path: [...path], message, next });
      }
      setOwn(map, key, copyAt(key, (value as JsonMap)[key]));
    }
    return map;
  };
  return copy(root);
}
