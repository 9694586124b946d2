import { MIGRATION_JOB_PREFIX, OPERATOR } from './operator-objects';
import { Cluster } from '../cluster';
import { listAt, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { idOf, isType } from '../../core/manifest';

const CONTAINER = ['spec', 'template', 'spec', 'containers', 0];

/** Whether one release of Cozystack came before another. Names that are no versions have no order. */
export function isOlder(version: string, other: string): boolean {
  if (version === other) return false;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only a review across versions needs it
  const { lt, valid } = require('semver') as typeof import('semver');
  return Boolean(valid(version) && valid(other) && lt(version, other));
}

/** The tag of the operator's image, which a user can set apart from the catalog. */
export function operatorVersion({ objects }: Cluster): string | undefined {
  return tagOf(valueAt(objects.get(idOf(OPERATOR)), [...CONTAINER, 'image']));
}

/**
 * The two versions of a downgrade. Between releases, a checkout's images keep the tags of an earlier one, and an
 * import may be named after those. So a tag counts only where the user chose it, and a name only where the release's
 * migrations do not show that it is the later one.
 */
export function downgradeOf(before: Cluster, after: Cluster): readonly [string, string] | undefined {
  const targetOf = ({ catalog }: Cluster) =>
    Number(valueAt(catalog.platform.defaults, ['migrations', 'targetVersion']));
  const chosen = [before, after].map(chosenOperatorVersion);
  const [old, now] = [before, after].map(({ catalog }) => catalog.version);
  const pairs = [
    ...(targetOf(after) > targetOf(before) ? [] : [[old, now] as const]),
    ...(chosen.some(Boolean) ? [[chosen[0] ?? old, chosen[1] ?? now] as const] : []),
  ];
  return pairs.find(([earlier, later]) => isOlder(later, earlier));
}

function chosenOperatorVersion(cluster: Cluster): string | undefined {
  const stock = valueAt(cluster.catalog.installer.defaults, ['cozystackOperator', 'image']);
  const version = operatorVersion(cluster);
  return version === tagOf(stock) ? undefined : version;
}

/** The tag of an image, without its digest. */
export function tagOf(image: unknown): string | undefined {
  return typeof image === 'string' ? splitImage(image).version.split('@')[0] : undefined;
}

/** The number up to which a platform migrates, whether it does, and with which image. */
export function migrationsOf({
  settings,
  declared,
}: Cluster): { target: number; run: boolean; image: unknown } | undefined {
  if (settings) {
    const { targetVersion, enabled, image } = settings.values.migrations;
    return { target: Number(targetVersion), run: Boolean(enabled), image };
  }
  const job = declared.find((each) => isType(each, Kinds.Job) && each.metadata.name.startsWith(MIGRATION_JOB_PREFIX));
  const variable = (name: string) =>
    listAt(job, [...CONTAINER, 'env']).find((each) => valueAt(each, ['name']) === name);
  const target = Number(valueAt(variable('TARGET_VERSION'), ['value']));
  const run = valueAt(variable('CURRENT_VERSION'), ['valueFrom']) !== undefined;
  return Number.isNaN(target) ? undefined : { target, run, image: valueAt(job, [...CONTAINER, 'image']) };
}

/** An image reference as its repository and its tag or digest. */
export function splitImage(reference: string): { name: string; version: string } {
  const [, name = reference, version = 'latest'] = /^(.*?)[:@]([^/]*)$/.exec(reference) ?? [];
  return { name, version };
}
