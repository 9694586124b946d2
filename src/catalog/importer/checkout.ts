import { existsSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { JsonMap } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { readText, readYamlMap } from '../../core/text-file';
import { parseYamlValues } from '../../core/yaml-reader';

/** A folder in the layout of the Cozystack repository. Paths are relative to it. */
export class Checkout {
  constructor(public readonly root: string) {}

  public has(entry: string): boolean {
    return existsSync(this.pathOf(entry));
  }

  public pathOf(entry: string): string {
    return path.join(this.root, entry);
  }

  /** The entries of a folder in a fixed order, or none where it is missing. */
  public list(folder: string): string[] {
    return this.has(folder)
      ? readdirSync(this.pathOf(folder))
          .sort()
          .map((name) => `${folder}/${name}`)
      : [];
  }

  public text(file: string): string {
    return readText(this.pathOf(file));
  }

  public values(file: string): JsonMap {
    return readYamlMap(this.pathOf(file)).value;
  }

  /** The objects in the YAML files of a folder. */
  public manifests(folder: string): Manifest[] {
    const files = this.list(folder).filter((file) => /\.ya?ml$/.test(file));
    return files.flatMap((file) => parseYamlValues(this.text(file), this.pathOf(file)) as Manifest[]);
  }
}
