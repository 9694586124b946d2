import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { ReleaseOutcome, Rendering } from './types';
import { DiagnosticError } from '../core/diagnostic';
import { compact } from '../core/json';
import { annotate } from '../core/manifest';
import { Files, ownedFiles } from '../core/output-folder';
import { toYamlStream } from '../core/yaml-writer';
import { Annotations } from '../cozystack/annotations';
import { isKustomizationName } from '../core/kustomize';
import { cacheKey, readCached, writeCached } from '../tools/cache';

/** Lists the releases of a render, with those that are blocked or failed. */
export const INDEX_FILE = '.render.json';

/** The version of that list's format. */
export const INDEX_FORMAT_VERSION = 1;

const TEXTS = 'texts';
/** Raise it when the same objects would give other text. */
const TEXT_VERSION = 1;

/** A release's objects as YAML, each marked so that no command takes it for input. */
export function releaseYaml({ release, guestCluster, objects, renderId }: ReleaseOutcome): string {
  if (objects.length === 0) return '';
  // Writing a platform's CRDs would take longer than all the rest of a run that has one chart to render.
  const key = cacheKey(
    TEXT_VERSION,
    renderId,
    release,
    guestCluster,
    objects.map(({ metadata }) => metadata.namespace),
  );
  const cached = readCached(TEXTS, key);
  if (cached?.length) return cached.toString();
  const marks = { [Annotations.reviewOnly]: release, [Annotations.guestCluster]: guestCluster };
  const text = toYamlStream(objects.map((object) => annotate(object, marks)));
  writeCached(TEXTS, key, text);
  return text;
}

/** The files of the output folder: one for each release, with each guest cluster's apart from the host's. */
export function renderedFiles({ helmVersion, kubeVersion, releases }: Rendering): Files {
  // Flux leaves out of its artifact what this file names, so the folder is harmless in a repository that it applies.
  // Git does the same, because the charts' Secrets are here in the clear.
  const files = new Map(['.sourceignore', '.gitignore'].map((name) => [name, '*\n']));
  const listed = releases.map((outcome) => {
    const { release, guestCluster, chart, status, reason, objects } = outcome;
    const safe = (name: string) => name.replace(/[^\w./-]|(?<=^|\/)\./g, '-');
    const file =
      objects.length > 0
        ? `${guestCluster ? `guests/${safe(guestCluster)}` : 'host'}/${safe(release)}.yaml`
        : undefined;
    if (file) files.set(file, (files.get(file) ?? '') + releaseYaml(outcome));
    return compact({ release, guestCluster, chart, status, reason, objects: objects.length, file });
  });
  const index = { formatVersion: INDEX_FORMAT_VERSION, helmVersion, kubeVersion, releases: listed };
  return files.set(INDEX_FILE, `${JSON.stringify(index, undefined, 2)}\n`);
}

/** Refuses a folder that is, holds or lies in the output of `synth`, or that lies in a folder of the input. */
export function requireApartFromStages(folder: string, inputs: readonly string[]): void {
  const refuse = (message: string) =>
    new DiagnosticError({
      code: 'render-among-stages',
      file: folder,
      message,
      next: 'Rendered objects are for review, and Flux must never apply them. Write them to a folder of their own.',
    });
  const lineage = lineageOf(realPathOf(path.resolve(folder)));
  const stages = [...lineage, ...foldersBelow(lineage[0])].find((each) => {
    const generated = ownedFiles(each);
    return generated.some(isKustomizationName);
  });
  if (stages) throw refuse(`${stages} holds generated stages`);
  const own = ownedFiles(lineage[0]);
  if (own.length > 0 && !own.includes(INDEX_FILE)) throw refuse('the folder holds the output of another command');
  const input = inputs.find((each) => existsSync(each) && lineage.includes(realpathSync(each)));
  if (input) throw refuse(`the folder is inside the input ${input}`);
}

function realPathOf(target: string): string {
  return existsSync(target) ? realpathSync(target) : path.join(realPathOf(path.dirname(target)), path.basename(target));
}

/** A folder and those above it. */
function lineageOf(folder: string): string[] {
  return path.dirname(folder) === folder ? [folder] : [folder, ...lineageOf(path.dirname(folder))];
}

function foldersBelow(folder: string): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  const children = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
    .map((entry) => path.join(folder, entry.name));
  return [...children, ...children.flatMap(foldersBelow)];
}
