import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { RECORD_FILE } from '../core/output-folder';
import { FLUX_FOLDER } from '../model/stages';
import { readGitTree } from '../tools/git-tree';

/** Whether a path, on disk or at a commit, is an output folder with a Flux Kustomization for each stage. */
export function isStagedOutput(location: string, ref?: string): boolean {
  const exists = (file: string) => (ref === undefined ? existsSync(file) : readGitTree(ref, file, () => false));
  return [path.join(FLUX_FOLDER, 'kustomization.yaml'), RECORD_FILE].every((file) => exists(path.join(location, file)));
}
