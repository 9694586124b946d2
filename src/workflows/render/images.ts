import { HelmOptions, renderSynthesis } from './helm';
import { Diagnostic } from '../../core/diagnostic';
import { Inventory, inventoryOf } from '../../render/images';
import { Rendering } from '../../render/types';
import { buildInput, InputOptions, requireSound } from '../input';
import { Listener } from '../listener';
import { guestObjects } from '../../cozystack/cluster';

/** The images and artifacts that a cluster pulls, found by running Helm on every release. */
export async function findImages(
  paths: readonly string[],
  options: InputOptions & HelmOptions,
  listener: Listener = {},
): Promise<{ inventory: Inventory; rendering: Rendering; diagnostics: readonly Diagnostic[] }> {
  const input = requireSound(buildInput(paths, options), listener);
  const { rendering, diagnostics } = await renderSynthesis(input, options, listener);
  return {
    inventory: inventoryOf([...input.cluster.objects.values(), ...guestObjects(input.cluster)], rendering),
    rendering,
    diagnostics,
  };
}
