import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { ReleaseBlockedError } from './release-blocked-error';
import { parseObjects } from '../tools/chart-yaml';
import { withLoopbackServer } from './loopback';
import type { HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { Kinds } from '../core/kinds';
import { idOf, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { toYaml, toYamlStream } from '../core/yaml-writer';
import { withScratch } from '../tools/cache';
import { helmEnvironment, helmError } from '../tools/helm';
import { runProgram } from '../tools/process';

/** What a HelmRelease has Flux do to Helm's output. */
export type PostRendering = Pick<HelmReleaseSpec, 'postRenderers' | 'commonMetadata'>;

/** Where Helm's output goes on from the files in `crds/` to the templates. */
const FIRST_TEMPLATE = /^---\n# Source: [^/\n]+\/(?:charts\/[^/\n]+\/)*templates\//m;

/** The objects in Helm's output as the cluster gets them: each once, patched, and with the common metadata. */
export async function postRender(
  output: string,
  { postRenderers = [], commonMetadata: metadata }: PostRendering,
): Promise<Manifest[]> {
  const start = FIRST_TEMPLATE.exec(output)?.index ?? output.length;
  // Flux applies the files in crds/ as they are.
  const [crds, templated] = [output.slice(0, start), output.slice(start)].map((text) =>
    parseObjects(text, "Helm's output"),
  );
  let objects = eachOnce(templated);
  for (const { kustomize } of postRenderers) {
    if (kustomize && objects.length > 0) objects = await kustomized(objects, kustomize);
  }
  if (metadata) objects = objects.map((object) => overlay(object, { metadata }) as Manifest);
  // A CRD can be both in crds/ and among the templates. The template is applied later.
  return eachOnce([...crds, ...objects]);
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
