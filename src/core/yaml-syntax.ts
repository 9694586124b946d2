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
  private anchored?: Map<Yaml.Alias, unknown>;

  constructor(text: string) {
    this.document = this.yaml.parseDocument(text, { schema: 'failsafe', uniqueKeys: false, lineCounter: this.lines });
  }

  /** The line of the key or item at a path, or of the nearest one above it that is written out. Counts from 1. */
  public lineOf(path: Path): number {
    let node: unknown = this.document.contents;
    let found = node;
    for (const step of path) {
      node = this.resolve(node);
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
      const node = this.resolve(written);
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

  /** The library's own `resolve` walks the whole document again for each alias. */
  private resolve(node: unknown): unknown {
    return this.yaml.isAlias(node) ? (this.anchored ??= this.findAnchored()).get(node) : node;
  }

  private findAnchored(): Map<Yaml.Alias, unknown> {
    const [anchored, latest] = [new Map<Yaml.Alias, unknown>(), new Map<string | undefined, unknown>()];
    this.yaml.visit(this.document, {
      Alias: (_, alias) => void anchored.set(alias, latest.get(alias.source)),
      Value: (_, node) => void latest.set(node.anchor, node),
    });
    return anchored;
  }

  private keyOf({ key }: Yaml.Pair): string {
    if (!this.yaml.isScalar(key)) return '';
    return String(key.type === 'PLAIN' ? readPlainScalar(String(key.value)) : key.value);
  }

  private lineOfNode(node: unknown): number {
    return this.yaml.isNode(node) && node.range ? this.lines.linePos(node.range[0]).line : 1;
  }
}
