import { buildInput, InputOptions, requireSound } from './input';
import { Listener } from './listener';
import { Manifest } from '../core/manifest';
import { expand, expansionGaps } from '../model/expand';

/** The objects that Cozystack's controllers will derive from an input. */
export function expandInput(paths: readonly string[], options: InputOptions, listener: Listener = {}): Manifest[] {
  return expand(requireSound(buildInput(paths, options, expansionGaps), listener).cluster);
}
