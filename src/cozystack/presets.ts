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
const SIZES = ['nano', 'micro', 'small', 'medium', 'large', 'xlarge', '2xlarge', '4xlarge'];
const SMALLEST_MEBIBYTES = 128;

/** The memory limit of the component at a path, in Mi, with the value that sets it: `resources.memory` or else the preset. */
export function memoryLimit(values: JsonMap, component: Path): { mebibytes: number; path: Path } | undefined {
  const explicit = [...component, 'resources', 'memory'];
  if (valueAt(values, explicit)) {
    const bytes = amountOf(valueAt(values, explicit));
    return bytes === undefined ? undefined : { mebibytes: bytes / 2 ** 20, path: explicit };
  }
  const path = [...component, 'resourcesPreset'];
  const preset = String(valueAt(values, path));
  const [family, size] = (own(RETIRED_PRESETS, preset) ?? preset).split('.');
  if (!FAMILIES.includes(family) || !SIZES.includes(size)) return undefined;
  return { mebibytes: SMALLEST_MEBIBYTES * 2 ** (FAMILIES.indexOf(family) + SIZES.indexOf(size)), path };
}
