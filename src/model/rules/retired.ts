import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { formatPath, isMap, listAt, mapAt, own, Path, unlessEmpty, visit } from '../../core/json';
import { schemaAt } from '../../core/schema';
import { Application, describeApplication } from '../../cozystack/applications';

// Cozystack's migrations rewrite live objects only, so an earlier spelling comes back from Git.

const RETIRED_KINDS: Readonly<Record<string, string>> = {
  MySQL: 'It was renamed to MariaDB.',
  VirtualMachine: 'It was replaced by a VMDisk and a VMInstance.',
};

const RETIRED_SETTINGS: readonly { kind: string; path: RegExp; when?: (value: unknown) => boolean; advice: string }[] =
  [
    {
      kind: 'VirtualPrivateCloud',
      path: /^subnets$/,
      when: isMap,
      advice: 'It is a list now: give each subnet a name.',
    },
    { kind: 'Etcd', path: /^backup$/, advice: 'It was replaced by a Plan of backups.cozystack.io.' },
    { kind: 'VMInstance', path: /^running$/, advice: 'It was replaced by runStrategy: Always or Halted.' },
    { kind: 'Kubernetes', path: /^nodeGroups\..*\.ephemeralStorage$/, advice: 'It was replaced by diskSize.' },
    {
      kind: 'Kubernetes',
      path: /^version$/,
      when: (value) => value === 'v1.30',
      advice: 'v1.30 was dropped: use v1.31 or later.',
    },
  ];

/** The same sizes under their new names: `medium` is not `t1.medium`. Mirrors pkg/apis/apps/presets. */
const RETIRED_PRESETS: Readonly<Record<string, string>> = {
  nano: 't1.nano',
  micro: 't1.micro',
  small: 't1.small',
  medium: 'c1.small',
  large: 'c1.medium',
  xlarge: 'c1.large',
  '2xlarge': 'c1.xlarge',
};

/** What still works in an application's values, but has been replaced. */
export function retiredSettings(application: Application, kind: ApplicationKind): Fault[] {
  const { values } = application;
  const faults: Fault[] = [];
  const report = (path: Path, problem: string, next: string) =>
    faults.push({
      code: 'retired-setting',
      path: [...path],
      message: `${describeApplication(application)}: ${formatPath(path)} ${problem}`,
      next,
    });
  visit(values, (value, path) => {
    const preset = path.at(-1) === 'resourcesPreset' ? own(RETIRED_PRESETS, String(value)) : undefined;
    if (preset && schemaAt(kind.schema, path)?.enum?.includes(preset))
      report(path, `is the retired preset ${value}`, `Use ${preset}, which is the same size.`);
  });
  if (kind.kind === 'VMInstance' && listAt(values, ['subnets']).length > 0) {
    const isShadowed = listAt(values, ['networks']).length > 0;
    report(['subnets'], isShadowed ? 'is ignored beside networks' : 'is retired', 'Put its entries under networks.');
  }
  const groups = unlessEmpty(mapAt(values, ['nodeGroups']));
  const addsGroup = kind.kind === 'Kubernetes' && own(mapAt(schemaAt(kind.schema, ['nodeGroups']), ['default']), 'md0');
  if (addsGroup && groups && own(groups, 'md0') === undefined) {
    const problem = 'lacks md0, which this release adds and v1.6 does not';
    report(['nodeGroups'], problem, 'List md0 with its settings, so that an upgrade keeps its nodes.');
  }
  return faults;
}

/** What replaced a kind that earlier releases had. */
export function replacementOfKind(kind: string): string | undefined {
  return own(RETIRED_KINDS, kind);
}

/** What replaced a key or a value that a kind had in earlier releases. */
export function adviceOnRetired(kind: string, path: Path, value: unknown): string | undefined {
  return RETIRED_SETTINGS.find(
    (each) => each.kind === kind && each.path.test(path.join('.')) && (each.when?.(value) ?? true),
  )?.advice;
}
