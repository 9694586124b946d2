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
  const image = valueAt(objects.get(idOf(OPERATOR)), [...CONTAINER, 'image']);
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
