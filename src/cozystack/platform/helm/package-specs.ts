import { probeBundles, systemVariantsOf, valuesOfChoice } from './bundle-probe';
import { renderPlatform } from './core-charts';
import type { PackageSpec } from '../../../../imports/cozystack.io';
import { DEFAULT_VARIANT } from '../../../catalog/conventions';
import { compact, own, unlessEmpty } from '../../../core/json';
import { overlay } from '../../../core/merge';
import { findVariant } from '../../packages';
import { GPU_OPERATOR } from '../component-values';
import { PlatformSettings } from '../settings';

/**
 * The spec of each package as the chart renders it. One that the chart leaves out, or gives another variant, gets the
 * values from a render in which its bundle does install it so.
 */
export function renderedSpecs(
  variants: ReadonlyMap<string, string>,
  settings: PlatformSettings,
): Map<string, PackageSpec> {
  const { packages } = renderPlatform(settings);
  const specOf = (name: string, variant: string): PackageSpec => {
    const spec = packages.get(name)?.spec as PackageSpec | undefined;
    if (spec && (spec.variant ?? DEFAULT_VARIANT) === variant) return spec;
    const offered = specOnOffer(name, variants, settings) ?? spec;
    const components = findVariant(own(settings.catalog.sources, name)?.spec, variant)?.components ?? [];
    const fitting = Object.entries(offered?.components ?? {}).filter(([key]) =>
      components.some((each) => each.name === key),
    );
    return compact({ ...offered, variant, components: unlessEmpty(Object.fromEntries(fitting)) });
  };
  return new Map(Array.from(variants, ([name, variant]) => [name, specOf(name, variant)]));
}

function specOnOffer(
  name: string,
  variants: ReadonlyMap<string, string>,
  settings: PlatformSettings,
): PackageSpec | undefined {
  const { catalog, values } = settings;
  const all = probeBundles(catalog);
  const system = values.bundles.system.variant;
  const offering = all.filter((each) => each.package === name);
  const inVariant = offering.filter((each) => each.variant === variants.get(name));
  const entries = inVariant.length > 0 ? inVariant : offering;
  const entry = entries.find((each) => (each.systemVariant ?? system) === system) ?? entries.at(0);
  if (!entry) return undefined;
  const gpuVariant = variants.get(GPU_OPERATOR);
  const wanted = all.filter(
    (each) => variants.has(each.package) && (each.package !== GPU_OPERATOR || gpuVariant !== 'container'),
  );
  const choice = {
    ...entry,
    listed: wanted.flatMap((each) => each.listed ?? []),
    gpuVariant: gpuVariant === 'container' ? undefined : gpuVariant,
  };
  // A bundle may refuse this system, as IaaS does a hosted one.
  for (const systemVariant of entry.systemVariant ? [entry.systemVariant] : [system, ...systemVariantsOf(catalog)]) {
    const changes = overlay(valuesOfChoice({ ...choice, systemVariant }), { bundles: { disabledPackages: [] } });
    const { packages, refusal } = renderPlatform(settings, undefined, changes);
    if (refusal === undefined) return packages.get(name)?.spec as PackageSpec | undefined;
  }
  return undefined;
}
