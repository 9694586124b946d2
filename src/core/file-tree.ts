import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';

/** File contents by relative path, with `/` between folders. */
export type FileMap = ReadonlyMap<string, Buffer>;

/** A path with a part that is empty or `..`. */
export const LEAVES_FOLDER = /(?:^|[/\\])(?:\.\.)?(?:[/\\]|$)/;

/**
 * The files below a folder, such as a chart's, without `.git`.
 * @param links Helm follows symbolic links, and Flux skips them when it packs an artifact
 */
export function readFolder(folder: string, links: 'follow' | 'skip'): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const walk = (prefix: string) => {
    for (const entry of readdirSync(path.join(folder, prefix), { withFileTypes: true })) {
      if (entry.name === '.git') continue;
      const [name, file] = [prefix + entry.name, path.join(folder, prefix, entry.name)];
      const target = links === 'follow' && entry.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : entry;
      if (target?.isFile()) files.set(name, readFileSync(file));
      else if (target?.isDirectory()) walk(`${name}/`);
    }
  };
  walk('');
  return files;
}

/** Writes files below a folder. */
export function writeFolder(folder: string, files: FileMap): void {
  for (const [name, content] of files) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** The files inside one folder of a map, by their paths from that folder. */
export function filesInside(files: FileMap, folder: string): Map<string, Buffer> {
  const inside = [...files].filter(([name]) => name.startsWith(`${folder}/`));
  return new Map(inside.map(([name, content]) => [name.slice(folder.length + 1), content]));
}
