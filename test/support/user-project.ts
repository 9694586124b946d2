import { mkdirSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { ROOT, tempFolder } from './files';

/** A project that has the compiled library installed. */
export function userProject(files: Record<string, string>): string {
  const folder = tempFolder(files);
  mkdirSync(path.join(folder, 'node_modules'));
  symlinkSync(ROOT, path.join(folder, 'node_modules/cdk8s-cozystack'), 'junction');
  for (const peer of ['cdk8s', 'cdk8s-plus-28', 'constructs', '@types', 'ts-node']) {
    symlinkSync(path.join(ROOT, 'node_modules', peer), path.join(folder, 'node_modules', peer), 'junction');
  }
  return folder;
}
