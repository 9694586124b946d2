/** Turns a review into the public structs. The types see to it that each enum has a member for every value. */
import { compact } from '../../core/json';
import type * as Internal from '../../review/types';
import {
  Attention,
  AttentionKind,
  Change,
  ChangeAction,
  ObjectWriter,
  Risk,
  RiskKind,
  SettingChangeKind,
  Upgrade,
} from '../review-types';
import { UsageChange } from '../usage-types';

function member<Enum extends string>(value: `${Enum}`): Enum {
  return value as Enum;
}

/** A change of one cluster. */
export function publicChange(change: Internal.Change, cluster?: string): Change {
  const { apiVersion, kind, namespace, name, release, guestCluster, command } = change;
  return compact({
    cluster,
    action: member<ChangeAction>(change.action),
    apiVersion,
    kind,
    namespace,
    name,
    writer: member<ObjectWriter>(change.writer),
    packageName: change.package,
    release,
    guestCluster,
    fields: change.fields.map(({ path, before, after, lines }) =>
      compact({ path, before, after, lines: lines?.slice() }),
    ),
    notes: [...change.notes],
    readers: [...(change.readers ?? [])],
    command,
    riskIds: [...change.risks],
  });
}

/** A risk of one cluster. */
export function publicRisk({ id, kind, subject, message, accepted }: Internal.Risk, cluster?: string): Risk {
  return compact({ cluster, id, kind: member<RiskKind>(kind), subject, message, accepted });
}

/** An entry of one cluster's "Needs attention". */
export function publicAttention(
  { kind, subject, message, names = [], code }: Internal.Attention,
  cluster?: string,
): Attention {
  return compact({ cluster, kind: member<AttentionKind>(kind), subject, message, names: [...names], code });
}

/** The change in use of one cluster's tenant. */
export function publicUsageChange(change: Internal.UsageChange, cluster?: string): UsageChange {
  return compact({ cluster, ...change, resources: [...change.resources] });
}

/** The upgrade of one cluster. */
export function publicUpgrade(upgrade: Internal.Upgrade, cluster?: string): Upgrade {
  const { from, to, migrations, packages, images, kinds, settings, workloads, notes } = upgrade;
  return compact({
    cluster,
    fromVersion: from,
    toVersion: to,
    migrations,
    addedPackages: [...packages.added],
    removedPackages: [...packages.removed],
    changedPackages: [...packages.changed],
    images: [...images],
    addedKinds: [...kinds.added],
    removedKinds: [...kinds.removed],
    settings: settings.map(({ change, of, applications, ...rest }) => ({
      kind: member<SettingChangeKind>(change),
      owner: of,
      ...rest,
      applications: [...applications],
    })),
    workloads: workloads && {
      added: [...workloads.added],
      removed: [...workloads.removed],
      restarted: [...workloads.restarted],
    },
    notes: [...notes],
  });
}
