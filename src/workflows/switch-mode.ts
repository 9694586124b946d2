import { readBootstrapInput } from './bootstrap/input';
import { InputOptions } from './input';
import { ConfirmingListener } from './listener';
import { openCluster } from './open-cluster';
import { MIRRORS_SECRET, VALUES_SECRET } from '../catalog/conventions';
import { isEncrypted } from '../core/ciphertext';
import { Kinds } from '../core/kinds';
import { describe, idOf, isType, Manifest } from '../core/manifest';
import { counted, listed } from '../core/wording';
import { Cluster } from '../cozystack/cluster';
import { PLATFORM } from '../cozystack/platform/settings';
import { BootstrapInput, withEncodedData } from '../fleet/bootstrap/plan';
import { planSwitch, refuseUpgrades, switchLookups, SwitchPlan } from '../fleet/mode-switch/plan';
import { runSwitch } from '../fleet/mode-switch/run';
import { switchSteps } from '../fleet/mode-switch/steps';
import { appliedBy } from '../fleet/mode-switch/writers';
import { viewCluster } from '../model/view-cluster';
import { KubeTarget, requireAllObjects } from '../tools/kubectl';

/** The input in its new mode, and the cluster that is to follow it. */
export interface SwitchOptions extends InputOptions, KubeTarget {
  /** In milliseconds. */
  readonly timeout: number;
  readonly ageKeyFile?: string;
  /** Whether to go on where the cluster's CA enters or leaves the cluster values. */
  readonly allowUpgrades?: boolean;
}

/**
 * Hands the platform's objects from the platform chart to the manifests, or back. Whatever can be refused is refused
 * before the first write.
 * @returns the mode that the cluster is now in, or nothing where the listener declined
 */
export async function switchMode(
  paths: readonly string[],
  options: SwitchOptions,
  listener: ConfirmingListener = {},
): Promise<SwitchPlan['mode'] | undefined> {
  const cluster = await withOpenPlatform(readBootstrapInput(paths, { ...options, repository: false }, listener));
  const kubectl = await openCluster(options, listener);
  const [kustomizations, ...found] = (
    await Promise.all([
      ...[Kinds.Kustomization, Kinds.Package, Kinds.HelmRelease].map((kind) => kubectl.list(kind)),
      kubectl.get(switchLookups(cluster)),
    ])
  ).map(requireAllObjects);
  const plan = planSwitch(cluster, byId(found.flat()));
  if (!options.allowUpgrades) refuseUpgrades(plan);

  const isDeliveredByFlux = [PLATFORM, ...plan.handed].some(appliedBy(kustomizations));
  const declared = byId(cluster.declared.map(withEncodedData));
  const steps = switchSteps({ ...plan, kubectl, declared, isDeliveredByFlux });
  const report = (line: string) => listener.onProgress?.(line);
  report(`The switch to ${plan.mode} mode takes these steps:`);
  steps.forEach(({ title }, index) => report(`  ${index + 1}. ${title}`));
  consequencesOf(plan).forEach(report);
  if (listener.confirm && !(await listener.confirm())) return undefined;
  await runSwitch(steps, { timeout: options.timeout, report });
  return plan.mode;
}

function consequencesOf({ upgrades, leftBehind }: SwitchPlan): string[] {
  return [
    upgrades
      ? `${upgrades.cause}, so Helm upgrades ${counted(upgrades.releases.length, 'release')}: ${listed(upgrades.releases)}`
      : 'No release is upgraded.',
    ...leftBehind.map((object) => `${describe(object)} is not in the input. It keeps running, with no writer.`),
  ];
}

/** The key is needed only where the platform's own objects are encrypted. */
async function withOpenPlatform({ cluster, openStages }: BootstrapInput): Promise<Cluster> {
  const isOfPlatform = (object: Manifest) =>
    isType(object, Kinds.Package) || [VALUES_SECRET, MIRRORS_SECRET].includes(object.metadata.name);
  if (!cluster.declared.some((object) => isOfPlatform(object) && isEncrypted(object))) return cluster;
  return viewCluster(
    (await openStages()).flatMap((stage) => stage.objects),
    cluster.catalog,
  );
}

function byId(objects: readonly Manifest[]): Map<string, Manifest> {
  return new Map(objects.map((object) => [idOf(object), object]));
}
