/**
 * When an object changes its stage, the old stage's Kustomization may prune it before the new one has taken it over.
 * Only what is in the old stage's folder reaches that Kustomization together with the change. So the folder keeps a
 * placeholder that Flux skips: Flux then forgets the object, and does not delete it. See `skippedSet` in
 * kustomize-controller's kustomization_controller.go.
 */
import { isRetained } from './retention';
import type { Stage } from './stages';
import { sortedBy } from '../core/collections';
import { isMap, valueAt } from '../core/json';
import { annotate, idOf, manifest, Manifest } from '../core/manifest';
import { parseYaml } from '../core/yaml-reader';
import { Annotations } from '../cozystack/annotations';

/** The file of a stage that holds its placeholders. No object's file has this name, since those have a `_`. */
export const MOVED_FILE = 'moved.yaml';

/** The objects and placeholders in a generated file. What cannot be read is left out, and `diff` reports its move. */
export function objectsInGenerated(text: string): Manifest[] {
  const isObject = (value: unknown): value is Manifest =>
    isMap(value) && [value.apiVersion, valueAt(value, ['metadata', 'name'])].every((each) => typeof each === 'string');
  return parseYaml(text, MOVED_FILE)
    .documents.map(({ value }) => value)
    .filter(isObject);
}

/**
 * The placeholders that a stage needs.
 * @param gone what the earlier output had in the stage's folder, in files that are not written again
 * @param stageById the present stage of every object
 */
export function placeholdersIn(
  stage: Stage,
  gone: readonly Manifest[],
  stageById: () => ReadonlyMap<string, string>,
): Manifest[] {
  const atRisk = gone.filter((each) => each.metadata.annotations?.[Annotations.movedTo] || !isRetained(each));
  return sortedBy(new Map(atRisk.map((each) => [idOf(each), each])), ([id]) => id).flatMap(([id, object]) => {
    const home = stageById().get(id);
    if (home === undefined || home === stage.name) return [];
    const { name, namespace } = object.metadata;
    return annotate(manifest(object, { name, namespace }), {
      [Annotations.guestCluster]: object.metadata.annotations?.[Annotations.guestCluster],
      [Annotations.movedTo]: home,
      [Annotations.fluxApply]: 'Ignore',
    });
  });
}
