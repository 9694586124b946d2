/** Reads what should be live, and pairs each cluster with its kubeconfig context. */
import * as path from 'node:path';
import { buildClusters, buildInput, fleetIn, InputOptions, requireSound } from '../input';
import { UsageError } from '../usage-error';
import { loadCatalog } from '../../catalog/catalog-file';
import type { Synthesis } from '../../constructs/private/synthesis';
import { Location } from '../../core/diagnostic';
import { compact } from '../../core/json';
import { Identity, idOf } from '../../core/manifest';
import { listed } from '../../core/wording';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { readOutputDelivery } from '../../fleet/bootstrap/output-delivery';
import { asWritten } from '../../manifests/as-written';
import { readInput } from '../../manifests/read';
import { layoutOf } from '../../manifests/staged-output';
import { versionOf, viewCluster } from '../../model/view-cluster';
import { Expectation } from '../../review/status/status';

/** One cluster's manifests. */
export interface Target extends Pick<Expectation, 'cluster' | 'delivery' | 'locate'> {
  /** The cluster's name in its fleet. */
  readonly name?: string;
  /** A path in the Git repository that Flux follows, where the manifests may lie in that. */
  readonly checkout?: string;
}

/** An output folder as it is, or else an input or each cluster of a fleet, synthesized. */
export function readTargets(paths: readonly string[], options: InputOptions): Target[] {
  const fleet = fleetIn(paths, options);
  if (fleet !== undefined) {
    const { deliveryOf } = require('../../fleet/synthesis') as typeof import('../../fleet/synthesis');
    return buildClusters(fleet, options).map((each) => ({
      ...synthesized(each),
      name: each.definition.name,
      delivery: deliveryOf(each.definition),
      checkout: path.dirname(fleet),
    }));
  }
  const isOutput = paths.length === 1 && layoutOf(paths[0]).stageFolders !== undefined;
  return [{ ...(isOutput ? output(paths[0], options) : synthesized(buildInput(paths, options))), checkout: paths[0] }];
}

/**
 * The value that a flag gives each cluster: `NAME=VALUE` is for that cluster of a fleet, and any other text for all.
 * @param isShared whether several clusters may have one value
 */
export function valuesByCluster(
  flag: string,
  given: readonly string[],
  names: readonly (string | undefined)[],
  isShared: boolean,
): (string | undefined)[] {
  const isFor = (name: string | undefined, text: string) => name !== undefined && text.startsWith(`${name}=`);
  const plain = given.filter((text) => !names.some((name) => isFor(name, text)));
  if (plain.length > 1 || (plain.length > 0 && names.length > 1 && (!isShared || plain[0].includes('=')))) {
    const choice =
      names[0] === undefined ? 'give it once' : `give it as CLUSTER=VALUE, for ${listed(names as string[], 5)}`;
    throw new UsageError(`${flag} ${plain[plain.length - 1]} does not say which cluster it is for: ${choice}`);
  }
  return names.map((name) => {
    const [own, second] = given.filter((text) => isFor(name, text)).map((text) => text.slice(`${name}=`.length));
    if (own === '' || second !== undefined)
      throw new UsageError(`${flag} needs exactly one value for the cluster ${name}`);
    return own ?? plain[0];
  });
}

/** An output is not checked again: it is what Flux applies, also where a rule would refuse it. */
function output(folder: string, options: InputOptions): Target {
  const input = readInput([folder]);
  const declared = asWritten(input);
  const sources = new Map(input.objects.map((each) => [idOf(each.manifest), each]));
  const sourceOf = (object: Identity) =>
    [object, PLATFORM, OPERATOR].map((each) => sources.get(idOf(each))).find(Boolean);
  return {
    cluster: viewCluster(declared, loadCatalog(options.cozystack ?? versionOf(declared))),
    delivery: readOutputDelivery(folder, [])?.delivery,
    locate: (object) => sourceOf(object)?.locate([]),
  };
}

function synthesized(synthesis: Synthesis): Target {
  const { cluster, trace } = requireSound(synthesis, {});
  const locate = (object: Identity): Location | undefined => {
    const [{ file, line, constructPath } = {} as Location] =
      trace?.([{ code: 'not-live', object, message: '', next: '' }]) ?? [];
    return (file ?? constructPath) ? compact({ file, line, constructPath }) : undefined;
  };
  return { cluster, locate };
}
