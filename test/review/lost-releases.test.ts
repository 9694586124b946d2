import fc from 'fast-check';
import { idOf, Manifest } from '../../src/core/manifest';
import { viewCluster } from '../../src/model/view-cluster';
import { expand } from '../../src/model/expand';
import { Review, reviewChange } from '../../src/review/review';
import { SEEDED } from '../support/arbitraries';
import { pkg, platformPackage } from '../support/objects';

const RETAINED = { annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } };

const releasesOf = (manifests: Manifest[]) =>
  new Map(
    expand(viewCluster(manifests)).flatMap((each) =>
      each.kind === 'HelmRelease' ? [[idOf(each), each] as const] : [],
    ),
  );
const ownerOf = (release: Manifest) => release.metadata.labels?.['cozystack.io/package'] as string;

/** What the review says of a release: `orphaned`, `destructive`, or something that is neither. */
function fateOf({ metadata }: Manifest, { changes, risks }: Review): string {
  const change = changes.find(
    (each) => each.kind === 'HelmRelease' && each.name === metadata.name && each.namespace === metadata.namespace,
  );
  const stops = risks.some((risk) => change?.risks.includes(risk.id) && !risk.accepted);
  return change?.action === 'removed' && stops ? 'destructive' : `${change?.action}${stops ? ' and destructive' : ''}`;
}

describe('a release that expand loses', () => {
  const variant = (short: string, name: string) =>
    fc
      .uniqueArray(
        fc.record({
          name: fc.constantFrom('api', 'store', 'ui'),
          namespace: fc.constantFrom(short, `${short}-two`),
          renamed: fc.boolean(),
        }),
        { selector: (each) => each.name },
      )
      .map((components) => ({
        name,
        components: components.map((each) => ({
          name: each.name,
          path: `system/${each.name}`,
          install: { namespace: each.namespace, ...(each.renamed && { releaseName: `${each.name}-x` }) },
        })),
      }));
  const sourceOf = (short: string) =>
    fc.tuple(variant(short, 'default'), variant(short, 'other')).map((variants) => ({
      apiVersion: 'cozystack.io/v1alpha1',
      kind: 'PackageSource',
      metadata: { name: `acme.${short}` },
      spec: { sourceRef: { kind: 'GitRepository', name: 'acme', namespace: 'cozy-system' }, variants },
    }));
  const packageOf = (short: string) =>
    fc.option(
      fc
        .tuple(fc.constantFrom('default', 'other'), fc.subarray(['api', 'store', 'ui']), fc.boolean())
        .map(([chosen, off, retained]) => {
          const components = Object.fromEntries(off.slice(0, 1).map((name) => [name, { enabled: false }]));
          return pkg(`acme.${short}`, { variant: chosen, components }, retained ? RETAINED : {});
        }),
      { freq: 3 },
    );
  const editOf = (short: string) =>
    fc.record({
      source: sourceOf(short),
      edited: fc.option(sourceOf(short), { freq: 2 }),
      old: packageOf(short),
      now: packageOf(short),
    });

  test('is orphaned where its Package is retained and goes on installing it, and otherwise destructive', () => {
    const seen = new Set<string>();
    fc.assert(
      fc.property(fc.tuple(editOf('a'), editOf('b'), editOf('c')), (edits) => {
        const before = edits.flatMap(({ source, old }) => [source, ...(old ? [old] : [])]) as Manifest[];
        const after = edits.flatMap(({ source, edited, now }) => [
          edited ?? source,
          ...(now ? [now] : []),
        ]) as Manifest[];
        const orphans = edits.flatMap(({ old, now }) => (old && !now && 'annotations' in old.metadata ? [old] : []));
        const [had, has, running] = [before, after, [...after, ...orphans]].map(releasesOf);
        const review = reviewChange({ manifests: before }, { manifests: after });
        const lost = [...had].filter(([id]) => !has.has(id));
        for (const [id, release] of lost) {
          expect(fateOf(release, review)).toBe(running.has(id) ? 'orphaned' : 'destructive');
          seen.add(fateOf(release, review));
        }
        expect(review.risks).toHaveLength(lost.filter(([id]) => !running.has(id)).length);
      }),
      { ...SEEDED, numRuns: 300 },
    );
    expect([...seen].sort()).toEqual(['destructive', 'orphaned']);
  });

  const settings = fc.record({
    variant: fc.constantFrom('isp-full', 'isp-full-generic', 'isp-hosted'),
    oidc: fc.boolean(),
    paas: fc.boolean(),
    enabledPackages: fc.subarray(['cozystack.nfs-driver', 'cozystack.gpu-operator', 'cozystack.bootbox']),
    disabledPackages: fc.subarray(['cozystack.goldpinger', 'cozystack.velero', 'cozystack.metallb']),
  });

  test("is so too among the Packages of upstream's chart, which Helm keeps", () => {
    const seen = new Set<string>();
    fc.assert(
      fc.property(settings, settings, (...sides) => {
        const [before, after] = sides.map(({ variant: name, oidc, paas, ...lists }) => {
          const bundles = { ...lists, system: { enabled: true }, paas: { enabled: paas } };
          return [platformPackage({ authentication: { oidc: { enabled: oidc } }, bundles }, name)];
        });
        const [has, { packages }] = [releasesOf(after), viewCluster(after)];
        const review = reviewChange({ manifests: before }, { manifests: after });
        for (const [, release] of [...releasesOf(before)].filter(([id]) => !has.has(id))) {
          expect(fateOf(release, review)).toBe(packages.has(ownerOf(release)) ? 'destructive' : 'orphaned');
          seen.add(fateOf(release, review));
        }
      }),
      { ...SEEDED, numRuns: 25 },
    );
    expect([...seen].sort()).toEqual(['destructive', 'orphaned']);
  });
});
