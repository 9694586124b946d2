import { Hazard } from './hazard';
import { coversRange } from './ranges';
import { valueHazards } from './values';
import { compact, JsonMap, listAt, mapAt, valueAt } from '../../core/json';
import { isFluxSource, Kinds } from '../../core/kinds';
import { groupOf, identity, idOf, isType, Manifest } from '../../core/manifest';
import { isModule } from '../../model/applications';
import { Cluster } from '../../model/cluster';
import { chosenVariant, lastSegment, PackageManifest } from '../../model/packages';
import { PLATFORM } from '../../model/platform/settings';
import { valuesOf } from '../effective';
import { isSameItem, Item } from '../inventory';
import { Masker } from '../secrets';
import { isStranded, Outcome, Transition } from '../transition';

/** The destructive changes to an object that stays. */
export function changeHazards({ before, after }: Outcome, transition: Transition, masker: Masker): Hazard[] {
  if (!after) return [];
  const earlier = before ?? untunedModule(after, transition);
  if (!earlier) return [];
  if (isType(after.object, Kinds.Package)) return packageHazards(earlier, after, transition, masker);
  const isSame = isSameItem(earlier, after);
  // A release that stays as it is still gets another chart when its source does.
  if (isSame && !chartRepositoryOf(after.object, transition.after)) return [];
  const reinstall =
    before && isType(after.object, Kinds.HelmRelease) ? reinstallHazards(before, after, transition) : [];
  return isSame ? reinstall : [...reinstall, ...contentHazards(earlier, after, masker)];
}

/** A module runs on its defaults before anyone tunes it, so its first values are a change too. */
function untunedModule(item: Item, { before, after }: Transition): Item | undefined {
  const { application } = item;
  if (!application || !isModule(application)) return undefined;
  const ran =
    before.tenants.runs(application.namespace, application.name) ?? !after.tenants.all.has(application.namespace);
  const kind = before.kinds.get(application.kind);
  return ran
    ? {
        ...item,
        kind,
        origin: undefined,
        object: { ...item.object, spec: undefined },
        application: { ...application, values: {} },
      }
    : undefined;
}

function contentHazards(before: Item, after: Item, masker: Masker): Hazard[] {
  if (before.application || after.application) {
    // A release that gains or loses its labels is still the same chart.
    const { application, kind } = after.application ? after : before;
    const [old, now] = [before, after].map((item) =>
      valuesOf(
        item.application ? item : { kind, application: application && { ...application, values: releaseValues(item) } },
      ),
    );
    return valueHazards(old, now, { kind: application?.kind, schema: kind?.schema, masker });
  }
  if (isType(after.object, Kinds.HelmRelease))
    return valueHazards(releaseValues(before), releaseValues(after), { masker });
  if (after.object.kind === 'IPAddressPool') return poolHazards(before.object, after.object);
  if (!mayHoldData(after.object) || isType(after.object, Kinds.CustomResourceDefinition)) return [];
  return valueHazards(mapAt(before.object, ['spec']), mapAt(after.object, ['spec']), { masker });
}

function releaseValues({ object }: Item): JsonMap {
  return mapAt(object, ['spec', 'values']);
}

/** helm-controller uninstalls a release whose name, namespaces or chart name change. Mirrors its ReleaseTargetChanged. */
function reinstallHazards(before: Item, after: Item, transition: Transition): Hazard[] {
  const [old, now] = [releaseTarget(before, transition.before), releaseTarget(after, transition.after)];
  const changed = Object.keys(old).filter((key) => key in now && old[key] !== now[key]);
  if (before.origin && before.origin.package !== after.origin?.package) {
    const heir = after.origin ? `the Package ${after.origin.package}` : 'the manifests';
    const message = `It passes from the Package ${before.origin.package} to ${heir}. The old owner uninstalls it on letting go, unless the new one has taken it over by then.`;
    return [{ kind: 'uninstall', message }];
  }
  if (changed.length === 0) return [];
  const what = changed.map((key) => `its ${key} changes from ${old[key]} to ${now[key]}`).join(', and ');
  return [{ kind: 'uninstall', message: `Flux uninstalls the release and installs a new one, because ${what}.` }];
}

/** The URL of the OCIRepository that is a release's chart. Helm pushes a chart under its own name, so that ends it. */
function chartRepositoryOf(release: Manifest, { objects }: Cluster): unknown {
  const { kind, name, namespace } = mapAt(release, ['spec', 'chartRef']) as Record<string, string | undefined>;
  if (kind !== Kinds.OCIRepository.kind || !name) return undefined;
  const source = identity(Kinds.OCIRepository, name, namespace ?? release.metadata.namespace);
  return valueAt(objects.get(idOf(source)), ['spec', 'url']);
}

function releaseTarget({ object, origin, application }: Item, cluster: Cluster): Record<string, string | undefined> {
  const { name, namespace } = object.metadata;
  const spec = mapAt(object, ['spec']) as Record<string, string | undefined>;
  const chart = valueAt(spec, ['chart', 'spec', 'chart']) ?? chartRepositoryOf(object, cluster);
  return compact({
    'release name': spec.releaseName || (spec.targetNamespace ? `${spec.targetNamespace}-${name}` : name),
    'target namespace': spec.targetNamespace || namespace,
    'storage namespace': spec.storageNamespace || namespace,
    chart: origin?.chart ?? (typeof chart === 'string' ? lastSegment(chart.replace(/\/$/, '')) : undefined),
    kind: application?.kind,
  });
}

/** What a Package's releases cannot show, because they are not known. */
function packageHazards(before: Item, after: Item, transition: Transition, masker: Masker): Hazard[] {
  const { name } = after.object.metadata;
  const variant = isStranded(name, transition);
  if (variant !== undefined) {
    const message = `No PackageSource here has its variant ${variant} any more. Its releases are left without charts, or a source that is not here decides which are uninstalled.`;
    return [{ kind: 'uninstall', message }];
  }
  const isOpaque =
    after.id === idOf(PLATFORM) ? !transition.after.complete : !transition.before.installations.has(name);
  if (!isOpaque) return [];
  const [old, now] = [before, after].map(({ object }) => object as PackageManifest);
  const unknown = 'What its variants install is not known here.';
  const isOff = (object: PackageManifest, component: string) =>
    valueAt(object.spec, ['components', component, 'enabled']) === false;
  const hazards = Object.keys(now.spec?.components ?? {})
    .filter((component) => isOff(now, component) && !isOff(old, component))
    .map((component): Hazard => {
      const message = `The component ${component} is disabled, so the operator uninstalls its release.`;
      return { kind: 'uninstall', detail: [component], message };
    });
  const [oldComponents, newComponents] = [old, now].map((object) => mapAt(object.spec, ['components']));
  for (const component of Object.keys(oldComponents).filter((each) => !isOff(old, each) && !isOff(now, each))) {
    const [from, to] = [oldComponents, newComponents].map((components) => mapAt(components, [component, 'values']));
    for (const hazard of valueHazards(from, to, { masker })) {
      const message = `In the component ${component}, ${hazard.message}`;
      hazards.push({ ...hazard, detail: [component, ...(hazard.detail ?? [])], message });
    }
  }
  if (chosenVariant(old) === chosenVariant(now)) return hazards;
  const message = `The variant changes from ${chosenVariant(old)} to ${chosenVariant(now)}, which may uninstall releases. ${unknown}`;
  return [...hazards, { kind: 'uninstall', detail: ['variant'], message }];
}

function poolHazards(before: Manifest, after: Manifest): Hazard[] {
  const [old, now] = [before, after].map((pool) => listAt(pool, ['spec', 'addresses']));
  const lost = old.filter((range) => !now.some((other) => coversRange(other, range)));
  const message = `The pool no longer holds all of ${lost.join(', ')}. Services with an address there lose it.`;
  return lost.length > 0 ? [{ kind: 'address-range', message }] : [];
}

const CORE_KINDS_WITH_DATA = ['Namespace', 'PersistentVolume', 'PersistentVolumeClaim', 'StatefulSet'];
const GROUPS_WITH_DATA = ['apiextensions.k8s.io', 'snapshot.storage.k8s.io'];
const GROUPS_WITHOUT_DATA =
  /^[^.]*$|(?:^|\.)(?:k8s\.io|cert-manager\.io|cilium\.io|monitoring\.coreos\.com|(?:notification|image)\.toolkit\.fluxcd\.io)$/;
const SETTINGS_KIND = /(?:Advertisement|Peer|Profile|Policy|Rule|Scrape|Route|Dashboard|Datasource)$/;

/** Whether deleting an object could lose something that applying it again would not bring back. Unknown kinds could. */
export function mayHoldData(object: Manifest): boolean {
  const group = groupOf(object);
  if (group === '' || group === 'apps') return CORE_KINDS_WITH_DATA.includes(object.kind);
  if (GROUPS_WITH_DATA.includes(group)) return !object.kind.endsWith('Class');
  return (
    !GROUPS_WITHOUT_DATA.test(group) &&
    !SETTINGS_KIND.test(object.kind) &&
    !isFluxSource(object) &&
    !isType(object, Kinds.PackageSource)
  );
}
