import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { BUILT_IN_RESOURCES, namespacer } from '../core/api-resources';
import { ReleaseBlockedError } from './release-blocked-error';
import { groupBy } from '../core/collections';
import { parseObjects, RepeatedKeyError } from '../tools/chart-yaml';
import { withLoopbackServer } from './loopback';
import type { HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { Kinds } from '../core/kinds';
import { describe, idOf, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { toYaml, toYamlStream } from '../core/yaml-writer';
import { withScratch } from '../tools/cache';
import { helmEnvironment, helmError } from '../tools/helm';
import { runProgram } from '../tools/process';

/** What a HelmRelease has Flux do to Helm's output. */
export type PostRendering = Pick<HelmReleaseSpec, 'postRenderers' | 'commonMetadata'>;

/** Where Helm's output goes on from the files in `crds/` to the templates. */
const FIRST_TEMPLATE = /^---\n# Source: [^/\n]+\/(?:charts\/[^/\n]+\/)*templates\//m;

/**
 * The objects in Helm's output as the cluster gets them: each once, patched, and with the common metadata.
 * Throws where Flux would refuse the output.
 */
export async function postRender(
  output: string,
  { postRenderers = [], commonMetadata: metadata }: PostRendering,
): Promise<Manifest[]> {
  const start = FIRST_TEMPLATE.exec(output)?.index ?? output.length;
  // Flux applies the files in crds/ as they are.
  const crds = parseObjects(output.slice(0, start), "Helm's output");
  let objects = readAsFlux(output.slice(start));
  for (const { kustomize } of postRenderers) {
    if (kustomize && objects.length > 0) objects = await kustomized(objects, kustomize);
  }
  if (metadata) objects = objects.map((object) => overlay(object, { metadata }) as Manifest);
  // A CRD can be both in crds/ and among the templates. The template is applied later.
  return eachOnce([...crds, ...objects]);
}

/**
 * To add its own labels, helm-controller reads what the templates of every release print with Kustomize, hooks
 * included, whether or not the release has `postRenderers`. Kustomize is stricter than Helm.
 */
function readAsFlux(output: string): Manifest[] {
  const objects = parseTemplates(output);
  // Kustomize does not know the release's namespace. It does tell two versions of one kind apart.
  const place = namespacer([]);
  const kustomizeId = (object: Manifest) => {
    const isBuiltIn = BUILT_IN_RESOURCES.some(({ apiVersion }) => apiVersion === object.apiVersion);
    const { namespace, name } = (isBuiltIn ? place(object, 'default') : object).metadata;
    return [object.apiVersion, object.kind, namespace || 'default', name].join(' ');
  };
  const repeated = [...groupBy(objects, kustomizeId).values()].find((twins) => twins.length > 1);
  if (repeated)
    throw new Error(`its templates print ${describe(repeated[0])} twice, which Helm allows and Flux refuses`);
  return objects;
}

function parseTemplates(output: string): Manifest[] {
  try {
    return parseObjects(output, "Helm's output", 'kustomize');
  } catch (error) {
    if (!(error instanceof RepeatedKeyError)) throw error;
    const template = [...output.slice(0, error.position).matchAll(/^# Source: (.*)/gm)].at(-1)?.[1];
    throw new Error(`${template} prints the key ${error.key} twice in one map, which Helm allows and Flux refuses`);
  }
}

function eachOnce(objects: readonly Manifest[]): Manifest[] {
  return [...new Map(objects.map((object) => [idOf(object), object])).values()];
}

/** Kustomize has no standard input. It fetches the objects instead, so that no kill can leave their Secrets in a file. */
function kustomized(objects: readonly Manifest[], { patches, images }: { patches?: unknown; images?: unknown }) {
  const file = '/rendered.yaml';
  return withLoopbackServer(
    (wanted) => (wanted === file ? toYamlStream(objects) : undefined),
    (url) => build({ resources: [url + file], patches, images, sortOptions: { order: 'fifo' } }),
  );
}

function build(kustomization: object): Promise<Manifest[]> {
  return withScratch(async (folder) => {
    writeFileSync(path.join(folder, 'kustomization.yaml'), toYaml({ ...Kinds.KustomizeFile, ...kustomization }));
    const result = await runProgram('kubectl', ['kustomize', folder], { env: helmEnvironment() }).catch(() => {
      throw new ReleaseBlockedError('its postRenderers need kubectl, which is not installed');
    });
    if (!result.ok) throw new Error(`its postRenderers fail: ${helmError(result)}`);
    return parseObjects(result.stdout.toString(), "Kustomize's output");
  });
}
