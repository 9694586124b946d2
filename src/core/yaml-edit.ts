import type * as Yaml from 'yaml';
import { isMap, listAt, nest, Path, sameJson, valueAt, withValueAt } from './json';
import { parseYaml } from './yaml-reader';
import { yamlLibrary } from './yaml-syntax';
import { quoteYaml } from './yaml-writer';

/** A change to one document. Maps that are missing on the way to `path` are created. */
export type YamlEdit =
  | { readonly path: Path; readonly set: string }
  | { readonly path: Path; readonly append: readonly string[] }
  | { readonly path: Path; readonly removeAt: readonly number[] };

interface Splice {
  readonly start: number;
  readonly end?: number;
  readonly text?: string;
}

type Collection = Yaml.YAMLMap.Parsed | Yaml.YAMLSeq.Parsed;
type Pair = Yaml.YAMLMap.Parsed['items'][number];
type Written = string | readonly string[];

/** The line end that a text uses. */
export function lineEndOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? '\n';
}

/**
 * One document with an edit, and with every other character as it was. Gives nothing where the result would mean
 * anything but that edit, as it does when an anchor shares the value with another place.
 */
export function editDocument(text: string, edit: YamlEdit): string | undefined {
  const read = (source: string) => parseYaml(source, '').documents[0]?.value;
  const before = read(text);
  const present = listAt(before, edit.path);
  const removed = new Set('removeAt' in edit ? edit.removeAt : []);
  const value =
    'set' in edit
      ? edit.set
      : [...present.filter((_, index) => !removed.has(index)), ...('append' in edit ? edit.append : [])];
  const splices = new Splicer(text, before).splicesFor(edit, value as Written).sort((a, b) => a.start - b.start);
  let [result, copied] = ['', 0];
  for (const { start, end = start, text: inserted = '' } of splices) {
    result += text.slice(copied, Math.max(start, copied)) + inserted;
    copied = Math.max(end, copied);
  }
  result += text.slice(copied);
  return sameJson(read(result), withValueAt(before, edit.path, value)) ? result : undefined;
}

/** What stays of a document that is removed: the comments above and below it. */
export function withoutContent(text: string): string {
  const lines = text.split(/(?<=\n)/);
  const isContent = lines.map((line) => !/^(?:(?:---|\.\.\.)?[ \t]*|(?:---[ \t]+)?#[^\n]*)\r?\n?$/.test(line));
  const rest = [...lines.slice(0, isContent.indexOf(true)), ...lines.slice(isContent.lastIndexOf(true) + 1)].join('');
  return rest.includes('#') ? rest : '';
}

/** Finds the characters that an edit changes. Printing the parsed document again would reflow all of it. */
class Splicer {
  private readonly yaml = yamlLibrary();
  private readonly document: Yaml.Document.Parsed;
  private readonly eol: string;

  constructor(
    private readonly text: string,
    private readonly value: unknown,
  ) {
    this.document = this.yaml.parseDocument(text, { schema: 'failsafe', uniqueKeys: false, keepSourceTokens: true });
    this.eol = lineEndOf(text);
  }

  /** @param value what the edit leaves at its path */
  public splicesFor(edit: YamlEdit, value: Written): Splice[] {
    let node: unknown = this.document.contents;
    let pair: Pair | undefined;
    let indentStep = 2;
    for (const [depth, step] of edit.path.entries()) {
      if (this.yaml.isSeq(node)) {
        [node, pair] = [node.items[Number(step)], undefined];
        continue;
      }
      if (!this.yaml.isMap(node)) return [];
      const map = node as Yaml.YAMLMap.Parsed;
      const keys = edit.path.slice(depth).map(String);
      if (pair && !map.flow) indentStep = this.columnOf(map.range[0]) - this.columnOf(pair.key.range[0]);
      pair = map.items.find(({ key }) => this.yaml.isScalar(key) && key.value === step);
      if (!pair) {
        return map.flow
          ? this.appendInFlow(map, [this.flow(nest(keys, value)).slice(1, -1)])
          : [this.linesAfter(this.endOf(map), this.block(keys, value, this.columnOf(map.range[0]), indentStep))];
      }
      const isNull = valueAt(this.value, edit.path.slice(0, depth + 1)) === null;
      if (isNull || (keys.length === 1 && !this.yaml.isSeq(pair.value))) {
        return this.replaceValue(map, pair, keys.slice(1), value, indentStep);
      }
      node = pair.value;
    }
    const list = node as Yaml.YAMLSeq.Parsed;
    if ('append' in edit) return this.appendItems(list, edit.append);
    if (!('removeAt' in edit) || !pair) return [];
    return list.flow ? this.removeInFlow(list, edit.removeAt) : this.removeInBlock(list, pair, edit.removeAt);
  }

  /** Writes over a scalar, a null or an alias. */
  private replaceValue(map: Collection, pair: Pair, keys: string[], value: Written, indentStep: number): Splice[] {
    const start = this.valueStart(pair);
    const end = Math.max(start, this.endOf(pair));
    if (keys.length === 0 && typeof value === 'string')
      return [{ start, end, text: ` ${this.like(pair.value, value)}` }];
    if (map.flow || value.length === 0) {
      return [{ start, end, text: ` ${this.flow(keys.length > 0 ? nest(keys, value) : value)}` }];
    }
    const [, ...lines] = this.block(['', ...keys], value, this.columnOf(map.range[0]), indentStep);
    return [{ start, end }, this.linesAfter(end, lines)];
  }

  private appendItems(list: Yaml.YAMLSeq.Parsed, items: readonly string[]): Splice[] {
    const written = items.map((item) => this.like(list.items.at(-1), item));
    if (list.flow) return this.appendInFlow(list, written);
    const dash = ' '.repeat(this.columnOf(list.range[0])) + (/^- +/.exec(this.text.slice(list.range[0]))?.[0] ?? '- ');
    const lines = written.map((item) => dash + item);
    return [this.linesAfter(this.endOf(list), lines)];
  }

  private appendInFlow(collection: Collection, entries: readonly string[]): Splice[] {
    const last = collection.items.at(-1);
    if (!last) return [{ start: collection.range[0] + 1, text: entries.join(', ') }];
    const [start, end] = [this.startOf(last), this.endOf(last)];
    const indent = this.text.slice(this.lineStart(start), start);
    const isOnePerLine = indent.trim() === '';
    if (!isOnePerLine || this.lineEnd(end) >= collection.range[1]) {
      const gap = isOnePerLine ? this.eol + indent : ' ';
      return [{ start: end, text: entries.map((entry) => `,${gap}${entry}`).join('') }];
    }
    const trailingComma = this.commasOf(collection)[collection.items.length - 1];
    const comma = (index: number) => (trailingComma === undefined && index === entries.length - 1 ? '' : ',');
    const lines = entries.map((entry, index) => indent + entry + comma(index));
    return trailingComma === undefined
      ? [{ start: end, text: ',' }, this.linesAfter(end, lines)]
      : [this.linesAfter(trailingComma + 1, lines)];
  }

  private removeInBlock(list: Yaml.YAMLSeq.Parsed, pair: Pair, indexes: readonly number[]): Splice[] {
    const tokens = (list.srcToken as Yaml.CST.BlockSequence).items.flatMap((item) => item.start);
    const dashes = tokens.filter((token) => token.type === 'seq-item-ind');
    const lines = indexes.map((index) => ({
      start: this.lineStart(dashes[index].offset),
      end: this.lineEnd(this.endOf(list.items[index])),
    }));
    // A key with nothing after it would be null, which to Helm means something else than an empty list.
    return indexes.length === list.items.length ? [{ start: this.valueStart(pair), text: ' []' }, ...lines] : lines;
  }

  private removeInFlow(list: Yaml.YAMLSeq.Parsed, indexes: readonly number[]): Splice[] {
    const commas = this.commasOf(list);
    const removed = new Set(indexes);
    const splices = indexes.flatMap((index): Splice[] => {
      const [start, itemEnd] = [this.startOf(list.items[index]), this.endOf(list.items[index])];
      const comma: number | undefined = commas[index];
      const isBeside = comma !== undefined && /^[ \t]*$/.test(this.text.slice(itemEnd, comma));
      const end = isBeside ? comma + 1 : itemEnd;
      const rest = this.text.slice(end, this.lineEnd(end));
      const isAlone = this.text.slice(this.lineStart(start), start).trim() === '' && /^\s*(?:#.*\s*)?$/.test(rest);
      const item = isAlone
        ? { start: this.lineStart(start), end: this.lineEnd(end) }
        : { start, end: end + (isBeside ? (/^ +(?=[^\s#])/.exec(rest)?.[0].length ?? 0) : 0) };
      return comma === undefined || isBeside ? [item] : [item, { start: comma, end: comma + 1 }];
    });
    // JSON allows no comma after the last item.
    const lastKept = list.items.map((_, index) => removed.has(index)).lastIndexOf(false);
    if (lastKept < 0 || commas.length === list.items.length || lastKept === list.items.length - 1) return splices;
    const [comma, next] = [commas[lastKept], this.startOf(list.items[lastKept + 1])];
    return [...splices, { start: comma, end: /^,[ \t]*$/.test(this.text.slice(comma, next)) ? next : comma + 1 }];
  }

  /** Nested keys with a value under the last, indented as the document indents. */
  private block(keys: readonly string[], value: Written, column: number, indentStep: number): string[] {
    const lines = keys.map((key, depth) => `${' '.repeat(column + depth * indentStep)}${key}:`);
    if (typeof value === 'string' || value.length === 0)
      return [...lines.slice(0, -1), `${lines.at(-1)} ${this.flow(value)}`];
    const hasFlushLists = /^( *)[\w-]+:[ \t]*\r?\n\1- /m.test(this.text);
    const indent = ' '.repeat(column + (keys.length - (hasFlushLists ? 1 : 0)) * indentStep);
    return [...lines, ...value.map((item) => `${indent}- ${quoteYaml(item)}`)];
  }

  private flow(value: unknown): string {
    if (Array.isArray(value)) return `[${value.map((item) => this.flow(item)).join(', ')}]`;
    if (!isMap(value)) return this.like(undefined, String(value));
    return `{${Object.entries(value).map(([key, inner]) => `${this.flow(key)}: ${this.flow(inner)}`)}}`;
  }

  /** Text in the quotes that its neighbour has, or that JSON needs. */
  private like(neighbour: unknown, text: string): string {
    const type = this.yaml.isScalar(neighbour) ? neighbour.type : undefined;
    const isJson = /^(?:---)?\s*\{\s*"/.test(this.text);
    if (isJson || type === 'QUOTE_DOUBLE' || !/^[\w.-]+$/.test(text)) return JSON.stringify(text);
    return type === 'QUOTE_SINGLE' ? `'${text}'` : quoteYaml(text);
  }

  private linesAfter(offset: number, lines: readonly string[]): Splice {
    const start = this.lineEnd(offset);
    const text = lines.join(this.eol);
    return { start, text: this.text[start - 1] === '\n' ? text + this.eol : this.eol + text };
  }

  private commasOf(collection: Collection): number[] {
    const tokens = (collection.srcToken as Yaml.CST.FlowCollection).items.flatMap((item) => item.start);
    return tokens.filter((token) => token.type === 'comma').map((token) => token.offset);
  }

  /** Just after the colon, and after any anchor or tag. */
  private valueStart(pair: Pair): number {
    const last = pair.srcToken?.sep?.filter(({ type }) => ['map-value-ind', 'anchor', 'tag'].includes(type)).at(-1);
    return last ? last.offset + last.source.length : pair.key.range[1];
  }

  private startOf(item: Pair | Yaml.ParsedNode): number {
    return (this.yaml.isNode(item) ? item : item.key).range[0];
  }

  /** Where the last scalar or bracket ends. The range of a block also takes in the comments that follow it. */
  private endOf(item: Pair | Yaml.ParsedNode): number {
    if (!this.yaml.isNode(item)) {
      const { value } = item;
      return value && value.range[0] < value.range[1] ? this.endOf(value) : this.valueStart(item);
    }
    const last = this.yaml.isCollection(item) && !item.flow ? item.items.at(-1) : undefined;
    return last ? this.endOf(last) : item.range[1];
  }

  private lineStart(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
  }

  /** Just after the line that ends at, or runs through, an offset. */
  private lineEnd(offset: number): number {
    return this.text.indexOf('\n', offset - 1) + 1 || this.text.length;
  }

  private columnOf(offset: number): number {
    return offset - this.lineStart(offset);
  }
}
