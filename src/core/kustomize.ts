import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { Manifest } from './manifest';

/** The names that Kustomize and Flux look for in a folder. Kustomize refuses a folder that has two of them. */
export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'] as const;

/** One of those names. */
export type KustomizationName = (typeof KUSTOMIZATION_NAMES)[number];

/** The annotation by which Kustomize leaves an object out of what it builds. */
export const LOCAL_CONFIG = 'config.kubernetes.io/local-config';

/** Whether a file is the one that Kustomize looks for in its folder. */
export function isKustomizationName(file: string): boolean {
  return KUSTOMIZATION_NAMES.some((name) => name === path.basename(file));
}

/** Whether a folder on disk has a kustomization, under any of the names. */
export function hasKustomization(folder: string): boolean {
  return KUSTOMIZATION_NAMES.some((name) => existsSync(path.join(folder, name)));
}

/** Whether Kustomize drops an object, so that Flux never sees it. Mirrors `DropLocalNodes` in Kustomize's api/resource. */
export function isLocalConfig({ metadata }: Manifest): boolean {
  const value = metadata.annotations?.[LOCAL_CONFIG];
  return value !== undefined && String(value) !== 'false';
}
