import { isMap, own, Path } from '../../core/json';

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
    { kind: 'VMInstance', path: /^running$/, advice: 'It was replaced by runStrategy: Always or Halted.' },
    { kind: 'Kubernetes', path: /^nodeGroups\..*\.ephemeralStorage$/, advice: 'It was replaced by diskSize.' },
    {
      kind: 'Kubernetes',
      path: /^version$/,
      when: (value) => value === 'v1.30',
      advice: 'v1.30 was dropped: use v1.31 or later.',
    },
  ];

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
