import { isMap, mapValues } from '../../src/core/json';
import { overlay } from '../../src/core/merge';
import { groupOf } from '../../src/core/manifest';
import { stageKustomization } from '../../src/model/stage-files';

export const DELIVERY = { source: { kind: 'GitRepository', name: 'fleet' }, path: 'clusters/prod' };
export const REVISION = 'main@sha1:1111111111111111111111111111111111111111';

/** A status whose condition Ready says this. */
export function ready(status = 'True', reason = 'Succeeded', message = '', ...others: object[]) {
  return { conditions: [{ type: 'Ready', status, reason, message }, ...others] };
}

/** The Kustomization of a stage, which has applied these objects. */
export function stage(name: string, objects: any[] = [], changes: object = {}, after: string[] = []): any {
  const entries = objects.map((each) => ({
    id: [each.metadata.namespace ?? '', each.metadata.name, groupOf(each), each.kind].join('_'),
    v: each.apiVersion.split('/').pop(),
  }));
  const status = { ...ready(), lastAppliedRevision: REVISION, inventory: { entries } };
  return overlay(
    stageKustomization({ name, after, wait: false, objects: [] }, DELIVERY),
    { metadata: { uid: name }, status },
    changes,
  );
}

/** An entry of `metadata.managedFields` that owns each field of a part of an object. */
export function owner(manager: string, part: object, operation = 'Update') {
  const fieldsOf = (value: unknown): object =>
    isMap(value)
      ? Object.fromEntries(Object.entries(mapValues(value, fieldsOf)).map(([key, inner]) => [`f:${key}`, inner]))
      : {};
  return { manager, operation, fieldsV1: fieldsOf(part) };
}

/** An object as Flux leaves it, and then with the edits of other managers. */
export function applied(object: any, stageName: string, edits: Record<string, object> = {}): any {
  const without = (value: any, taken: any): any =>
    Object.fromEntries(
      Object.entries(value).flatMap(([key, inner]) =>
        isMap(inner) && taken?.[key]
          ? [[key, without(inner, taken[key])]]
          : taken?.[key] === undefined
            ? [[key, inner]]
            : [],
      ),
    );
  const labelled = overlay(object, {
    metadata: { labels: { 'kustomize.toolkit.fluxcd.io/name': `cozystack-${stageName}` } },
  });
  const managedFields = [
    owner('kustomize-controller', without(labelled, overlay(...Object.values(edits))), 'Apply'),
    ...Object.entries(edits).map(([manager, part]) => owner(manager, part)),
  ];
  return overlay(labelled, ...Object.values(edits), { metadata: { uid: object.metadata.name, managedFields } });
}
