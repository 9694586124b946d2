import { ApiServer } from './api-server';
import { withValueAt } from '../../../src/core/json';
import { Manifest } from '../../../src/core/manifest';
import { harmsOfChange, refusals } from '../../../src/object-kinds';
import { loadProject, PROJECT_FILES } from '../../../src/object-kinds/table';
import { KindEntry } from '../../../src/object-kinds/types';

/** A dotted path with its new value. */
type Edit = readonly [field: string, value: unknown];

/** An object that the API server takes, and edits to it. */
export interface Sample {
  /** `apiVersion Kind`. */
  readonly type: string;
  readonly body: object;
  /** What a controller would have written. */
  readonly status?: object;
  /** Updates that are rejected. */
  readonly rejected?: readonly Edit[];
  /** Edits after which the object cannot even be created. */
  readonly refused?: readonly Edit[];
  /** Updates that go through. */
  readonly accepted?: readonly Edit[];
}

/** For each edit of a sample: what it should give, what the API server says, and what the table says. */
export async function verdictsOn(server: ApiServer, sample: Sample, name: string) {
  const [apiVersion, kind] = sample.type.split(' ');
  const original: Manifest = { apiVersion, kind, metadata: { name }, ...sample.body };
  const apply = (object: Manifest, ...flags: string[]) =>
    server.kubectl(['apply', '--server-side', '--validate=false', '-f', '-', ...flags], JSON.stringify(object));
  await apply(original);
  if (sample.status) await apply({ ...original, status: sample.status }, '--subresource=status', '--force-conflicts');

  const verdicts = { expected: [] as string[], server: [] as string[], table: [] as string[] };
  for (const outcome of ['rejected', 'refused', 'accepted'] as const) {
    for (const [field, value] of sample[outcome] ?? []) {
      const steps = field.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
      const base = outcome === 'refused' ? { ...original, metadata: { name: `${name}-new` } } : original;
      const edited: Manifest = JSON.parse(JSON.stringify(withValueAt(base, steps, value)));
      const isTaken = await apply(edited, '--dry-run=server').then(
        () => true,
        (error: Error) => (/is invalid|duplicate entries/.test(error.message) ? false : Promise.reject(error)),
      );
      const isRejected =
        edited.metadata.name === name && harmsOfChange(original, edited).some((harm) => harm.isRejected);
      const line = (verdict: string) => `${field}=${JSON.stringify(value)} ${verdict}`;
      verdicts.expected.push(line(outcome));
      verdicts.server.push(line(isTaken ? 'accepted' : outcome === 'refused' ? 'refused' : 'rejected'));
      verdicts.table.push(line(isRejected ? 'rejected' : refusals(edited).length > 0 ? 'refused' : 'accepted'));
    }
  }
  return verdicts;
}

/** The kinds, as `Kind.group`, whose entries pass a test and that no sample has. */
export function kindsWithoutSample(
  samples: readonly Sample[],
  needsOne: (entry: KindEntry, file: string) => boolean,
): string[] {
  const sampled = samples.map(({ type }) => type.replace(/^(?:(.*)\/)?\S+ (.*)$/, '$2.$1'));
  return Object.keys(PROJECT_FILES)
    .flatMap((file) =>
      Object.entries(loadProject(file).groups).flatMap(([group, { kinds = {} }]) =>
        Object.keys(kinds)
          .filter((kind) => needsOne(kinds[kind], file))
          .map((kind) => `${kind}.${group}`),
      ),
    )
    .filter((kind) => !sampled.includes(kind));
}
