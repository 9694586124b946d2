import { existsSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { hasKustomization } from '../core/kustomize';
import { RECORD_FILE } from '../core/output-folder';
import { FLUX_FOLDER } from '../model/stages';
import { OutputLayout } from '../review/types';

/** How Flux finds the stages of an output folder. For any other path, nothing is known. */
export function layoutOf(location: string): OutputLayout {
  if (!existsSync(path.join(location, RECORD_FILE)) || !hasKustomization(location)) return {};
  return {
    isDeliveredInStages: hasKustomization(path.join(location, FLUX_FOLDER)),
    stageFolders: readdirSync(location, { withFileTypes: true }).flatMap((each) =>
      each.isDirectory() ? each.name : [],
    ),
  };
}
