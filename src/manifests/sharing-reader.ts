import { Input, parseManifests, readInput } from './read';

/** A `readInput` that parses each text once, however often it is called. The sides of a review share most files. */
export function sharingReader(): (location: string) => Input {
  const parsed = new Map<string, Input>();
  const parse = (text: string, file: string, input: Input): void => {
    const result = parsed.get(text) ?? parseManifests(text, file);
    // Faults are reported under the name of each file that has them.
    if (result.diagnostics.length === 0) parsed.set(text, result);
    for (const diagnostic of result.diagnostics) input.diagnostics.push(diagnostic);
    for (const object of result.asServed ?? []) (input.asServed ??= []).push(object);
    for (const each of result.objects) input.objects.push({ ...each, locate: (at) => ({ ...each.locate(at), file }) });
  };
  return (location) => readInput([location], { parse });
}
