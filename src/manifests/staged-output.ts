import { existsSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import { hasKustomization } from '../core/kustomize';
import { idOf } from '../core/manifest';
import { RECORD_FILE } from '../core/output-folder';
import { readText } from '../core/text-file';
import { isIgnoredByFlux } from '../model/flux-settings';
import { MOVED_FILE, objectsInGenerated } from '../model/handovers';
import { FLUX_FOLDER } from '../model/stages';
import { OutputLayout } from '../review/types';

/** How Flux finds the stages of an output folder. For any other path, nothing is known. */
export function layoutOf(location: string): OutputLayout {
  if (!existsSync(path.join(location, RECORD_FILE)) || !hasKustomization(location)) return {};
  const stageFolders = readdirSync(location, { withFileTypes: true }).flatMap((each) =>
    each.isDirectory() ? each.name : [],
  );
  const handedOver = stageFolders.flatMap((stage) => {
    const file = path.join(location, stage, MOVED_FILE);
    const placeholders = existsSync(file) ? objectsInGenerated(readText(file)).filter(isIgnoredByFlux) : [];
    return placeholders.length > 0 ? [[stage, new Set(placeholders.map(idOf))] as const] : [];
  });
  const isDeliveredInStages = hasKustomization(path.join(location, FLUX_FOLDER));
  return { isDeliveredInStages, stageFolders, handedOver: new Map(handedOver) };
}
