import { JsonMap, own, Path, valueAt } from '../core/json';
import { amountOf } from '../core/quantity';

// Mirrors packages/library/cozy-lib/templates/_resourcepresets.tpl.

/** The same sizes under their new names: `medium` is not `t1.medium`. Mirrors pkg/apis/apps/presets. */
export const RETIRED_PRESETS: Readonly<Record<string, string>> = {
  nano: 't1.nano',
  micro: 't1.micro',
  small: 't1.small',
  medium: 'c1.small',
  large: 'c1.medium',
  xlarge: 'c1.large',
  '2xlarge': 'c1.xlarge',
};

/** Each family has twice the memory of the one before it, and so has each size. */
const FAMILIES = ['t1', 'c1', 's1', 'u1', 'm1'];
const SMALLEST = { cpu: 0.25, memory: 128 * 2 ** 20 };

/** The sizes of each family. Each has twice the CPU of the one before it. */
export const PRESET_SIZES = ['nano', 'micro', 'small', 'medium', 'large', 'xlarge', '2xlarge', '4xlarge'];

/** The limits that a preset sets, in cores and bytes. */
export function sizeOfPreset(preset: string): { cpu: number; memory: number } | undefined {
  const [familyName, sizeName] = (own(RETIRED_PRESETS, preset) ?? preset).split('.');
  const [family, size] = [FAMILIES.indexOf(familyName), PRESET_SIZES.indexOf(sizeName)];
  if (family < 0 || size < 0) return undefined;
  return { cpu: SMALLEST.cpu * 2 ** size, memory: SMALLEST.memory * 2 ** (family + size) };
}

/** The memory limit of the component at a path, in Mi, with the value that sets it: `resources.memory` or else the preset. */
export function memoryLimit(values: JsonMap, component: Path): { mebibytes: number; path: Path } | undefined {
  const explicit = [...component, 'resources', 'memory'];
  if (valueAt(values, explicit)) {
    const bytes = amountOf(valueAt(values, explicit));
    return bytes === undefined ? undefined : { mebibytes: bytes / 2 ** 20, path: explicit };
  }
  const path = [...component, 'resourcesPreset'];
  const size = sizeOfPreset(String(valueAt(values, path)));
  return size && { mebibytes: size.memory / 2 ** 20, path };
}
