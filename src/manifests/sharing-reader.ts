import * as path from 'node:path';
import { Input, parseManifests, readInput, SourcedManifest } from './read';
import { fileLabel, readText } from '../core/text-file';

/** A `readInput` that parses each text once, however often it is called. The sides of a review share most files. */
export function sharingReader(): (location: string) => Input {
  const parsed = new Map<string, Input>();
  return (location) => {
    const objects: SourcedManifest[] = [];
    const leftToRead = (file: string): string => {
      const text = readText(file);
      if (path.basename(file).startsWith('kustomization.')) return text;
      const label = fileLabel(file);
      const input = parsed.get(text) ?? parseManifests(text, label);
      // Faults are reported under the name of each file that has them.
      if (input.diagnostics.length > 0) return text;
      parsed.set(text, input);
      for (const each of input.objects)
        objects.push({ ...each, locate: (at) => ({ ...each.locate(at), file: label }) });
      return '';
    };
    const rest = readInput([location], leftToRead);
    return { objects: [...objects, ...rest.objects], diagnostics: rest.diagnostics };
  };
}
