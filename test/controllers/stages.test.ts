/** Objects whose CRDs come late, on a small platform: LINSTOR's CRDs, and Keycloak's operator. */
import { eventually, conditionOf, get, kubectl, MINUTES, reconcile } from './support/cluster';
import { TestFleet } from './support/fleet';
import { toYamlStream } from '../../src/core/yaml-writer';
import { annotate } from '../../src/core/manifest';
import { pkg, platformPackage } from '../support/objects';
import { keycloakGroup, storageClass, storagePool } from '../support/platform-objects';

const fleet = new TestFleet('expanded');
const KEYCLOAK = 'cozystack.keycloak-operator';
const POOL = storagePool('data');
const LATE = [POOL, keycloakGroup('auditors')];
const inExtras = (object: any) => annotate(object, { 'cozy8s/stage': 'extras' });
const note = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'note', namespace: 'default' } };

/** The stand-in node binds every claim. So this policy holds Keycloak back until the test has seen the storage pool. */
const WAIT_FOR_STORAGE = [
  {
    kind: 'ValidatingAdmissionPolicy',
    spec: {
      matchConstraints: {
        resourceRules: [
          {
            apiGroups: ['helm.toolkit.fluxcd.io'],
            apiVersions: ['*'],
            operations: ['CREATE'],
            resources: ['helmreleases'],
            resourceNames: ['keycloak-operator'],
          },
        ],
      },
      validations: [{ expression: 'false' }],
    },
  },
  {
    kind: 'ValidatingAdmissionPolicyBinding',
    spec: {
      policyName: 'wait-for-storage',
      validationActions: ['Deny'],
    },
  },
].map((each) => ({ apiVersion: 'admissionregistration.k8s.io/v1', metadata: { name: 'wait-for-storage' }, ...each }));

async function lateObjects(): Promise<{ uid: string; owner: string }[]> {
  const live = await Promise.all(LATE.map(({ kind, metadata }) => get(kind, metadata.name, metadata.namespace)));
  return live.map(({ metadata }) => ({
    uid: metadata.uid,
    owner: metadata.labels['kustomize.toolkit.fluxcd.io/name'],
  }));
}

test(
  'in one stage, a Keycloak group and a storage pool wait for each other; in their own stages, both arrive',
  async () => {
    await kubectl(['apply', '-f', '-'], toYamlStream(WAIT_FOR_STORAGE));
    await fleet.create();
    fleet.declare(
      platformPackage({}, 'default'),
      pkg('cozystack.networking', { variant: 'noop' }),
      pkg('cozystack.linstor', {
        ignoreDependencies: ['cert-manager', 'victoria-metrics-operator', 'reloader', 'snapshot-controller'].map(
          (name) => `cozystack.${name}`,
        ),
        components: { 'piraeus-operator': { enabled: false }, linstor: { enabled: false } },
      }),
      pkg(KEYCLOAK, {
        ignoreDependencies: ['cozystack.keycloak'],
        // The webhooks would need cert-manager.
        components: { 'keycloak-operator': { values: { 'keycloak-operator': { enableWebhooks: false } } } },
      }),
      storageClass('replicated'),
      ...LATE.map(inExtras),
    );
    await fleet.sync();

    const untangle = async () => {
      await eventually(async () => {
        expect(conditionOf(await get('helmrelease', 'piraeus-operator-crds', 'cozy-linstor'), 'Ready').status).toBe(
          'True',
        );
      });
      await reconcile('kustomization', 'cozystack-extras');
      const extras = conditionOf(await get('kustomization', 'cozystack-extras', 'cozy-system'), 'Ready');
      expect(extras.message).toContain('no matches for kind "KeycloakRealmGroup"');
      expect(await get(POOL.kind, 'data')).toBeUndefined();

      fleet.declare(...LATE);
      await fleet.sync();
      await reconcile('gitrepository', 'fleet');
      await eventually(async () => expect(await get(POOL.kind, 'data')).toBeDefined());
      expect(await get('helmrelease', 'keycloak-operator', 'cozy-keycloak')).toBeUndefined();
      await kubectl(['delete', '-f', '-'], toYamlStream(WAIT_FOR_STORAGE));
      await eventually(async () => {
        // The operator's pause between two attempts has grown by now.
        await kubectl(['annotate', '--overwrite', 'packages.cozystack.io', KEYCLOAK, `retry=${Date.now()}`]);
        expect(await get('helmrelease', 'keycloak-operator', 'cozy-keycloak')).toBeDefined();
      });
      await fleet.applied();
    };
    await Promise.all([fleet.bootstrap(), untangle()]);
    expect((await lateObjects()).map(({ owner }) => owner)).toEqual([
      'cozystack-extras-linstor',
      'cozystack-extras-keycloak-operator',
    ]);
  },
  20 * MINUTES,
);

test(
  'objects that leave extras are not deleted on the way, while extras prunes what is really gone',
  async () => {
    const original = await lateObjects();
    fleet.declare(note, ...LATE.map(inExtras));
    await fleet.sync();
    await fleet.applied();
    expect(await lateObjects()).toEqual(original.map(({ uid }) => ({ uid, owner: 'cozystack-extras' })));

    // The worst order: the old stage applies the commit, and prunes, before the new stages exist.
    const suspendRoot = (suspend: boolean) =>
      kubectl([
        'patch',
        'kustomization',
        'cozystack-flux',
        '-n',
        'cozy-system',
        '--type=merge',
        '-p',
        JSON.stringify({ spec: { suspend } }),
      ]);
    await suspendRoot(true);
    fleet.remove(note);
    fleet.declare(...LATE);
    await fleet.sync();
    await reconcile('gitrepository', 'fleet');
    await eventually(async () => expect(await get('configmap', 'note')).toBeUndefined());
    expect(await lateObjects()).toEqual(original.map(({ uid }) => ({ uid, owner: 'cozystack-extras' })));

    await suspendRoot(false);
    await fleet.applied();
    expect(await lateObjects()).toEqual(original);
    expect(JSON.stringify(await fleet.review())).not.toContain('handover');
  },
  15 * MINUTES,
);
