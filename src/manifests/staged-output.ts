import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { RECORD_FILE } from '../core/output-folder';
import { INDEX_FILES } from '../model/stage-files';
import { FLUX_FOLDER } from '../model/stages';
import { readGitTree } from '../tools/git-tree';

/** Whether a path, on disk or at a commit, is an output folder with a Flux Kustomization for each stage. */
export function isStagedOutput(location: string, ref?: string): boolean {
  const exists = (file: string) => (ref === undefined ? existsSync(file) : readGitTree(ref, file, () => false));
  const holds = (...parts: string[]) => Boolean(exists(path.join(location, ...parts)));
  return holds(RECORD_FILE) && INDEX_FILES.some((name) => holds(FLUX_FOLDER, name));
}
