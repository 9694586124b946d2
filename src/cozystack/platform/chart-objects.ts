import { clusterValues } from './cluster-values';
import { helm } from './helm/load';
import { DELETION_GUARD } from './operator-objects';
import { PlatformSettings } from './settings';
import { PackagesSource } from './source-ref';
import { PlatformValues } from './values';
import type { PackageSpec } from '../../../imports/cozystack.io';
import {
  HELM_KEEP,
  Labels,
  MIRRORS_SECRET,
  PACKAGES_SOURCE,
  SYSTEM_NAMESPACE,
  VALUES_SECRET,
} from '../../catalog/conventions';
import { chartForHelm } from '../../catalog/kept-charts';
import { mapAt, own, Path, sameJson, unlessEmpty, valueAt, withValueAt } from '../../core/json';
import { fluxSourceType, Kinds } from '../../core/kinds';
import { isType, manifest, Manifest } from '../../core/manifest';
import { parseYaml } from '../../core/yaml-reader';
import { toYaml } from '../../core/yaml-writer';

const PROTECTED = { [Labels.noDelete]: 'true' };
const SCHEDULING = 'cozystack-scheduling';
const GUARD_MESSAGE = `This object is protected. To delete it, first remove its label ${Labels.noDelete}.`;

/** What packages/core/platform renders, apart from the Packages, the migration hook and `cozystack-version`. */
export function chartObjects(settings: PlatformSettings, source: PackagesSource): Manifest[] {
  if (!chartForHelm(settings.catalog.platform)) return modelledObjects(settings, source);
  return helm()
    .renderPlatform(settings, source)
    .objects.map((object) => repaired(object, settings, source));
}

/** One of the chart's own objects with the model's repairs, and with its texts laid out as the model's. */
function repaired(object: Manifest, { values }: PlatformSettings, source: PackagesSource): Manifest {
  const { name } = object.metadata;
  const changed = (path: Path, value: unknown) => withValueAt(object, path, value) as Manifest;
  const reformatted = (...path: string[]) => {
    const { documents, diagnostics } = parseYaml(String(valueAt(object, path) ?? ''), name);
    return documents.length === 1 && diagnostics.length === 0 ? changed(path, toYaml(documents[0].value)) : object;
  };
  if (isType(object, Kinds.PackageSource)) return withSourceKind(object, source.kind);
  if (isType(object, Kinds.Secret) && name === VALUES_SECRET) return reformatted('stringData', 'values.yaml');
  if (isType(object, Kinds.ConfigMap) && name === SCHEDULING)
    return reformatted('data', 'globalAppTopologySpreadConstraints');
  if (isType(object, Kinds.Secret) && name === MIRRORS_SECRET) {
    const unescaped = hostsFiles(values.registries, (text = '') => `"${text}"`);
    return sameJson(mapAt(object, ['stringData']), unescaped)
      ? changed(['stringData'], hostsFiles(values.registries))
      : object;
  }
  const refusesAll = name === DELETION_GUARD && valueAt(object.spec, ['validations', 0, 'expression']) === 'false';
  return refusesAll ? changed(['spec', 'validations', 0, 'message'], GUARD_MESSAGE) : object;
}

function modelledObjects(settings: PlatformSettings, source: PackagesSource): Manifest[] {
  const inSystem = (name: string) => ({ name, namespace: SYSTEM_NAMESPACE });
  const { registries, scheduling } = settings.values;
  const constraints = scheduling.globalAppTopologySpreadConstraints;
  const objects = [
    manifest(fluxSourceType(source.kind), { ...inSystem(PACKAGES_SOURCE), labels: PROTECTED }, { spec: source.spec }),
    ...packageSources(settings, source.kind),
    manifest(
      Kinds.Secret,
      { ...inSystem(VALUES_SECRET), labels: { 'reconcile.fluxcd.io/watch': 'Enabled' } },
      {
        type: 'Opaque',
        stringData: { 'values.yaml': toYaml({ _cluster: clusterValues(settings) }) },
      },
    ),
    ...deletionGuard(),
  ];
  if (unlessEmpty(registries.mirrors)) {
    objects.push(
      manifest(Kinds.Secret, inSystem(MIRRORS_SECRET), { type: 'Opaque', stringData: hostsFiles(registries) }),
    );
  }
  if (typeof constraints === 'object' ? unlessEmpty(constraints) : constraints) {
    const data = { globalAppTopologySpreadConstraints: toYaml(constraints) };
    objects.push(manifest(Kinds.ConfigMap, inSystem(SCHEDULING), { data }));
  }
  return objects;
}

/** A Package as the chart writes it. */
export function packageManifest(name: string, spec: PackageSpec, settings: PlatformSettings): Manifest<PackageSpec> {
  const rendered = chartForHelm(settings.catalog.platform) && helm().renderPlatform(settings).packages.get(name);
  return manifest(Kinds.Package, rendered?.metadata ?? { name, annotations: HELM_KEEP }, { spec });
}

function packageSources({ catalog }: PlatformSettings, kind: string): Manifest[] {
  return Object.entries(catalog.sources).map(([name, { annotations, spec }]) =>
    withSourceKind(manifest(Kinds.PackageSource, { name, annotations }, { spec }), kind),
  );
}

/** Upstream's sources always name an OCI artifact, whose root is the repository's `packages` folder. */
function withSourceKind(source: Manifest, kind: string): Manifest {
  const sourceRef = mapAt(source.spec, ['sourceRef']);
  if (kind !== Kinds.GitRepository.kind || sourceRef.name !== PACKAGES_SOURCE || sourceRef.kind === kind) return source;
  return withValueAt(source, ['spec', 'sourceRef'], { ...sourceRef, kind, path: 'packages' }) as Manifest;
}

function deletionGuard(): Manifest[] {
  const metadata = { name: DELETION_GUARD, labels: PROTECTED };
  const everyDeletion = {
    apiGroups: ['*'],
    apiVersions: ['*'],
    operations: ['DELETE'],
    resources: ['*/*'],
    scope: '*',
  };
  return [
    manifest(Kinds.ValidatingAdmissionPolicy, metadata, {
      spec: {
        matchConstraints: { resourceRules: [everyDeletion] },
        validations: [{ expression: 'false', message: GUARD_MESSAGE }],
      },
    }),
    manifest(Kinds.ValidatingAdmissionPolicyBinding, metadata, {
      spec: {
        policyName: DELETION_GUARD,
        validationActions: ['Deny'],
        matchResources: { objectSelector: { matchLabels: PROTECTED } },
      },
    }),
  ];
}

/** A containerd hosts file for each registry. Unlike the chart, this escapes what the user wrote. */
function hostsFiles(
  { mirrors = {}, config }: PlatformValues['registries'],
  quote = tomlString,
): Record<string, string> {
  const hostTable = (endpoint: string) => {
    const settings = unlessEmpty(own(config, endpoint));
    const table = `host.${quote(endpoint)}`;
    const lines = [`[${table}]`, '  capabilities = ["pull", "resolve"]'];
    if (!settings || settings.tls?.insecureSkipVerify) lines.push('  skip_verify = true');
    if (settings?.auth) {
      const { username, password } = settings.auth;
      lines.push(`  [${table}.auth]`, `    username = ${quote(username)}`, `    password = ${quote(password)}`);
    }
    return lines;
  };
  const files = Object.entries(mirrors).flatMap(([registry, { endpoints }]) => {
    const lines = [`server = ${quote(`https://${registry}`)}`, ...(endpoints ?? []).flatMap(hostTable)];
    return endpoints?.length ? [[`${registry}.toml`, `${lines.join('\n')}\n`]] : [];
  });
  return Object.fromEntries(files);
}

// TOML's basic strings are JSON's, except that DEL must be escaped too.
function tomlString(text = ''): string {
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}
