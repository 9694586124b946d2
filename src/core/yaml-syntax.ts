import type * as Yaml from 'yaml';
import { Path } from './json';
import { readPlainScalar } from './yaml-scalars';

/** The `yaml` package knows positions but is slow to load and to run, so it serves only where a position is needed. */
export function yamlLibrary(): typeof Yaml {
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  return require('yaml');
}

/** One document as written, for questions that its parsed value cannot answer. */
export class YamlSyntax {
  private readonly yaml = yamlLibrary();
  private readonly lines = new this.yaml.LineCounter();
  private readonly document: Yaml.Document.Parsed;

  constructor(text: string) {
    this.document = this.yaml.parseDocument(text, { schema: 'failsafe', uniqueKeys: false, lineCounter: this.lines });
  }

  /** The line of the key or item at a path, or of the nearest one above it that is written out. Counts from 1. */
  public lineOf(path: Path): number {
    let node: unknown = this.document.contents;
    let found = node;
    for (const step of path) {
      if (this.yaml.isAlias(node)) node = node.resolve(this.document);
      const pair = this.yaml.isMap(node) ? node.items.find((item) => this.keyOf(item) === String(step)) : undefined;
      node = this.yaml.isSeq(node) ? node.items[Number(step)] : pair?.value;
      found = pair?.key ?? node ?? found;
    }
    return this.lineOfNode(found);
  }

  /** Keys that a later `<<` sets again. kubectl takes the merged value; Kustomize and the YAML standard do not. */
  public keysOverriddenByMerge(): { key: string; line: number }[] {
    const overridden: { key: string; line: number }[] = [];
    const keysOf = new Map<unknown, Set<string>>();
    const gather = (written: unknown): Set<string> => {
      const node = this.yaml.isAlias(written) ? written.resolve(this.document) : written;
      const known = keysOf.get(node);
      if (known) return known;
      const keys = new Set<string>();
      keysOf.set(node, keys);
      if (this.yaml.isSeq(node)) node.items.forEach((item) => gather(item).forEach((key) => keys.add(key)));
      for (const pair of this.yaml.isMap(node) ? node.items : []) {
        const isMerge = this.yaml.isScalar(pair.key) && pair.key.type === 'PLAIN' && pair.key.value === '<<';
        for (const key of isMerge ? gather(pair.value) : [this.keyOf(pair)]) {
          if (isMerge && keys.has(key)) overridden.push({ key, line: this.lineOfNode(pair.key) });
          keys.add(key);
        }
      }
      return keys;
    };
    this.yaml.visit(this.document, { Map: (_, map) => void gather(map) });
    return overridden;
  }

  private keyOf({ key }: Yaml.Pair): string {
    if (!this.yaml.isScalar(key)) return '';
    return String(key.type === 'PLAIN' ? readPlainScalar(String(key.value)) : key.value);
  }

  private lineOfNode(node: unknown): number {
    return this.yaml.isNode(node) && node.range ? this.lines.linePos(node.range[0]).line : 1;
  }
}
