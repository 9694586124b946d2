import { Hazard } from '../../cozystack/hazard';
import { objectHazards } from './harms';
import { chartSourceOf, reinstallHazards } from './reinstalls';
import { valueHazards } from './values';
import { CatalogData } from '../../catalog/types';
import { JsonMap, mapAt, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { idOf, isType } from '../../core/manifest';
import { isModule } from '../../cozystack/applications';
import { chosenVariant, PackageManifest } from '../../cozystack/packages';
import { PLATFORM } from '../../cozystack/platform/settings';
import { valuesOf } from '../effective';
import { isSameItem, Item } from '../inventory';
import { Masker } from '../../core/secrets/masker';
import { isStranded, Outcome, Transition } from '../transition';
import { describeKind } from '../../cozystack/describe-kind';

/** The destructive changes to an object that stays. */
export function changeHazards({ before, after }: Outcome, transition: Transition, masker: Masker): Hazard[] {
  if (!after) return [];
  const earlier = before ?? untunedModule(after, transition);
  if (!earlier) return [];
  if (isType(after.object, Kinds.Package)) return packageHazards(earlier, after, transition, masker);
  const isSame = isSameItem(earlier, after);
  const { catalog } = after.application ? transition.after : transition.before;
  const source = chartSourceOf(after.object);
  // A release that stays as it is still gets another chart when its source does.
  const mayReinstall = !isSame || (source !== undefined && transition.after.objects.has(idOf(source)));
  return [
    ...(before && mayReinstall && isType(after.object, Kinds.HelmRelease)
      ? reinstallHazards(before, after, transition)
      : []),
    ...(isSame ? [] : contentHazards(earlier, after, catalog, masker)),
    ...((after.application && describeKind(after.application.kind).indirectRisks?.(after.application, transition)) ??
      []),
  ];
}

/** A module runs on its defaults before anyone tunes it, so its first values are a change too. */
export function untunedModule(item: Item, { before, after }: Transition): Item | undefined {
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

type Content = Pick<Item, 'object' | 'application' | 'kind'>;

/** The destructive changes that an object's own fields show, whatever else the cluster holds. */
export function contentHazards(before: Content, after: Content, catalog: CatalogData, masker: Masker): Hazard[] {
  if (before.application || after.application) {
    // A release that gains or loses its labels is still the same chart.
    const { application, kind } = after.application ? after : before;
    const [old, now] = [before, after].map((item) =>
      valuesOf(
        item.application ? item : { kind, application: application && { ...application, values: releaseValues(item) } },
      ),
    );
    return valueHazards(old, now, { kind: application?.kind, facts: kind, earlierFacts: before.kind, catalog, masker });
  }
  if (isType(after.object, Kinds.HelmRelease))
    return valueHazards(releaseValues(before), releaseValues(after), { masker });
  return objectHazards(before.object, after.object, masker);
}

function releaseValues({ object }: Content): JsonMap {
  return mapAt(object, ['spec', 'values']);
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
