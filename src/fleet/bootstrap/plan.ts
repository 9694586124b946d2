import { ClusterHas, Handover, handoverLookups, handoverSteps } from './handover';
import { stageStep, Step } from './steps';
import { PACKAGES_SOURCE, SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { DiagnosticError } from '../../core/diagnostic';
import { compact, mapAt, mapValues, unlessEmpty } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { identity, Identity, idOf, isType, Manifest } from '../../core/manifest';
import { isEncrypted } from '../../core/ciphertext';
import { Cluster, hasPackagesSource } from '../../cozystack/cluster';
import { releaseOfOperator } from '../../cozystack/platform/live-operator';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { Stage } from '../../model/stages';

const PACKAGES_SOURCES = [Kinds.OCIRepository, Kinds.GitRepository].map((type) =>
  identity(type, PACKAGES_SOURCE, SYSTEM_NAMESPACE),
);

/** Everything that a bootstrap is given. */
export interface BootstrapInput {
  readonly cluster: Cluster;
  readonly stages: readonly Stage[];
  /** Absent where there is no repository, and every stage is applied from here. */
  readonly handover?: Handover;
  /** The stages with their secrets decrypted. */
  openStages(): Promise<readonly Stage[]>;
}

/** The objects that must be looked for on the cluster before the steps can be planned. */
export function bootstrapLookups({ cluster, stages, handover }: BootstrapInput): Identity[] {
  return [
    ...(cluster.objects.has(idOf(OPERATOR)) ? [OPERATOR] : []),
    ...(cluster.mode ? [PLATFORM, ...PACKAGES_SOURCES] : []),
    ...(handover ? handoverLookups(handover, objectsOf(stages)) : []),
  ];
}

/** Throws where the cluster runs another release: an upgrade deserves a review, and a downgrade can lose data. */
export function refuseOtherRelease({ cluster }: BootstrapInput, live: ReadonlyMap<string, Manifest>): void {
  const [running, wanted] = [live, cluster.objects].map((objects) => releaseOfOperator(objects.get(idOf(OPERATOR))));
  if (running === undefined || running === wanted) return;
  throw new DiagnosticError({
    code: 'cluster-runs-other-release',
    message: `the cluster runs Cozystack ${running}, and the input is for ${wanted}`,
    next: 'Check the kubectl context and --cozystack. To change the release with bootstrap, review the change with cozy8s diff, and give --force.',
  });
}

/** Throws where the platform would get two writers. They agree on every value, so the server would see no conflict. */
export function refuseOtherMode({ cluster }: BootstrapInput, live: ReadonlyMap<string, Manifest>): void {
  const running = live.has(idOf(PLATFORM)) ? 'managed' : hasPackagesSource(live) ? 'expanded' : undefined;
  if (!running || !cluster.mode || running === cluster.mode) return;
  throw new DiagnosticError({
    code: 'cluster-runs-other-mode',
    message: `the cluster's platform is in ${running} mode, and the input is for ${cluster.mode} mode`,
    next: 'Check the kubectl context and --mode. To change the mode, run cozy8s switch-mode.',
  });
}

/** The steps of a bootstrap, with any secrets still encrypted. Throws where Flux would lack something. */
export function planBootstrap({ cluster, stages, handover }: BootstrapInput, has: ClusterHas): Step[] {
  const ours = stages.filter((stage) => (handover ? stage.name === 'operator' : stage.objects.length > 0));
  return [
    ...ours.map((stage) => stageStep(stage, cluster)),
    ...(handover ? handoverSteps(handover, objectsOf(stages), has) : []),
  ];
}

/** Steps as they are sent to the server. Nothing is decrypted unless they hold an encrypted object. */
export async function readyToApply(steps: readonly Step[], input: BootstrapInput): Promise<Step[]> {
  const isSealed = steps.some((step) => step.objects.some(isEncrypted));
  const opened = objectsOf(isSealed ? await input.openStages() : []);
  const plain = (object: Manifest) => {
    const result = isEncrypted(object) ? opened.get(idOf(object)) : object;
    if (!result || isEncrypted(result)) throw new Error(`${idOf(object)} was not decrypted`);
    return withEncodedData(result);
  };
  return steps.map((step) => ({ ...step, objects: step.objects.map(plain) }));
}

/** The server keeps no `stringData`, so fields that are applied there could never be taken over or removed. */
export function withEncodedData(object: Manifest): Manifest {
  if (!isType(object, Kinds.Secret)) return object;
  const encode = (text: unknown) => Buffer.from(String(text ?? '')).toString('base64');
  const data = { ...mapAt(object, ['data']), ...mapValues(mapAt(object, ['stringData']), encode) };
  return compact({ ...object, stringData: undefined, data: unlessEmpty(data) });
}

function objectsOf(stages: readonly Stage[]): Map<string, Manifest> {
  return new Map(stages.flatMap((stage) => stage.objects).map((object) => [idOf(object), object]));
}
