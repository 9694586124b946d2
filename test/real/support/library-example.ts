import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { ACME, BARE_PLATFORM, chartAt, configMap, suite } from './rendering';
import { inputFile } from '../../support/cli';
import { ROOT, tempFolder } from '../../support/files';

/** The function `main` that docs/library.md shows in a language. */
export function libraryExample(language: string): string {
  const blocks = readFileSync(path.join(ROOT, 'docs/library.md'), 'utf8').split('```');
  return blocks.find((block) => block.startsWith(`${language}\n`) && block.includes(' main('))!.slice(language.length);
}

/** An input with the release `acme/web`, whose chart puts these values into the ConfigMap `settings`. */
export function inputWith(values: object): string {
  return inputFile(BARE_PLATFORM, ACME, ...suite(['web'], { web: values }));
}

/** The sources of that input. */
export function exampleSources(): Record<string, string> {
  const template = configMap('settings', { colour: 'required "a colour is required" .Values.colour' });
  return { acme: tempFolder(chartAt('web', { 'values.yaml': 'colour: ""\n', 'templates/settings.yaml': template })) };
}
