import { clusterValues } from './cluster-values';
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
import { own, unlessEmpty } from '../../core/json';
import { fluxSourceType, Kinds } from '../../core/kinds';
import { manifest, Manifest } from '../../core/manifest';
import { toYaml } from '../../core/yaml-writer';

const PROTECTED = { [Labels.noDelete]: 'true' };

/** What packages/core/platform renders, apart from the Packages, the migration hook and `cozystack-version`. */
export function chartObjects(settings: PlatformSettings, source: PackagesSource): Manifest[] {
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
    objects.push(manifest(Kinds.ConfigMap, inSystem('cozystack-scheduling'), { data }));
  }
  return objects;
}

/** A Package as the chart writes it. */
export function packageManifest(name: string, spec: PackageSpec): Manifest<PackageSpec> {
  return manifest(Kinds.Package, { name, annotations: HELM_KEEP }, { spec });
}

function packageSources({ catalog }: PlatformSettings, kind: string): Manifest[] {
  return Object.entries(catalog.sources).map(([name, { annotations, spec }]) => {
    // Upstream's sources always name an OCI artifact, whose root is the repository's `packages` folder.
    const moves = kind === Kinds.GitRepository.kind && spec.sourceRef?.name === PACKAGES_SOURCE;
    const sourceRef = { ...spec.sourceRef, kind, path: 'packages' };
    return manifest(Kinds.PackageSource, { name, annotations }, { spec: moves ? { ...spec, sourceRef } : spec });
  });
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
  const message = `This object is protected. To delete it, first remove its label ${Labels.noDelete}.`;
  return [
    manifest(Kinds.ValidatingAdmissionPolicy, metadata, {
      spec: { matchConstraints: { resourceRules: [everyDeletion] }, validations: [{ expression: 'false', message }] },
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
function hostsFiles({ mirrors = {}, config }: PlatformValues['registries']): Record<string, string> {
  const hostTable = (endpoint: string) => {
    const settings = unlessEmpty(own(config, endpoint));
    const table = `host.${tomlString(endpoint)}`;
    const lines = [`[${table}]`, '  capabilities = ["pull", "resolve"]'];
    if (!settings || settings.tls?.insecureSkipVerify) lines.push('  skip_verify = true');
    if (settings?.auth) {
      const { username, password } = settings.auth;
      lines.push(
        `  [${table}.auth]`,
        `    username = ${tomlString(username)}`,
        `    password = ${tomlString(password)}`,
      );
    }
    return lines;
  };
  const files = Object.entries(mirrors).flatMap(([registry, { endpoints }]) => {
    const lines = [`server = ${tomlString(`https://${registry}`)}`, ...(endpoints ?? []).flatMap(hostTable)];
    return endpoints?.length ? [[`${registry}.toml`, `${lines.join('\n')}\n`]] : [];
  });
  return Object.fromEntries(files);
}

// TOML's basic strings are JSON's, except that DEL must be escaped too.
function tomlString(text = ''): string {
  return JSON.stringify(text).replaceAll('\x7f', '\\u007f');
}
