import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Blocked } from './blocked';
import { parseObjects } from './documents';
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

/** The objects of a release as the cluster gets them: each once, patched, and with the common metadata. */
export async function postRender(rendered: readonly Manifest[], settings: PostRendering): Promise<Manifest[]> {
  // A CRD can be both in crds/ and among the templates. The template is printed later, and applied later.
  let objects = [...new Map(rendered.map((object) => [idOf(object), object])).values()];
  for (const { kustomize } of settings.postRenderers ?? []) {
    if (kustomize && objects.length > 0) objects = await kustomized(objects, kustomize);
  }
  const { commonMetadata: metadata } = settings;
  return metadata ? objects.map((object) => overlay(object, { metadata }) as Manifest) : objects;
}

function kustomized(objects: readonly Manifest[], { patches, images }: { patches?: unknown; images?: unknown }) {
  return withScratch(async (folder) => {
    writeFileSync(path.join(folder, 'rendered.yaml'), toYamlStream(objects));
    const kustomization = { ...Kinds.KustomizeFile, resources: ['rendered.yaml'], patches, images };
    writeFileSync(
      path.join(folder, 'kustomization.yaml'),
      toYaml({ ...kustomization, sortOptions: { order: 'fifo' } }),
    );
    const result = await runProgram('kubectl', ['kustomize', folder], { env: helmEnvironment() }).catch(() => {
      throw new Blocked('its postRenderers need kubectl, which is not installed');
    });
    if (!result.ok) throw new Error(`its postRenderers fail: ${helmError(result)}`);
    return parseObjects(result.stdout.toString(), "Kustomize's output");
  });
}
