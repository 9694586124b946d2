import { ReleaseBlockedError } from './release-blocked-error';
import { parseYamlMap } from '../tools/chart-yaml';
import { ObjectStore } from './object-store';
import type { HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { VALUES_SECRET } from '../catalog/conventions';
import { JsonMap, mapAt, Path, valueAt, visit, withValueAt } from '../core/json';
import { describe, identity, Identity, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';

/** A release's values. */
export interface ResolvedValues {
  readonly values: JsonMap;
  /** Whether an optional reference found nothing. A release that is still to be rendered may supply it. */
  readonly skippedOptional: boolean;
}

const LARGEST_INDEX = 65536;

/** The Secrets and ConfigMaps that a release reads values from. */
export function valueSources({ metadata, spec }: Manifest<HelmReleaseSpec>): Identity[] {
  return (spec?.valuesFrom ?? []).map(({ kind, name }) =>
    identity({ apiVersion: 'v1', kind }, name, metadata.namespace),
  );
}

/** The values that Flux gives Helm: `valuesFrom` in order, then `values`, and over both what has a `targetPath`. */
export function resolveValues(release: Manifest<HelmReleaseSpec>, store: ObjectStore): ResolvedValues {
  let inline = mapAt(release, ['spec', 'values']);
  let values: JsonMap = {};
  let skippedOptional = false;
  for (const { kind, name, valuesKey = 'values.yaml', targetPath, optional } of release.spec?.valuesFrom ?? []) {
    const wanted = identity({ apiVersion: 'v1', kind }, name, release.metadata.namespace);
    const object = store.find(wanted);
    if (object?.sops !== undefined)
      throw new ReleaseBlockedError(`its values are in ${describe(wanted)}, which is encrypted`);
    const text = object && entryOf(object, valuesKey);
    if (text === undefined) {
      const missing = object ? `the key ${valuesKey} of ${describe(wanted)}` : describe(wanted);
      if (!optional)
        throw new ReleaseBlockedError(`it reads values from ${missing}, which is neither declared nor rendered`);
      skippedOptional = true;
    } else if (targetPath) {
      const [path, value] = [parseTargetPath(targetPath), parseTargetValue(text, targetPath)];
      values = withValueAt(overlay(values, inline), path, value) as JsonMap;
      if (valueAt(inline, path.slice(0, 1)) !== undefined) inline = withValueAt(inline, path, value) as JsonMap;
    } else {
      values = overlay(values, parseYamlMap(text, `${valuesKey} of ${describe(wanted)}`));
    }
  }
  return { values: overlay(values, inline), skippedOptional };
}

/** Every text that a release takes from a Secret, apart from the cluster values, which are settings. */
export function valuesFromSecrets(release: Manifest<HelmReleaseSpec>, store: ObjectStore): string[] {
  const valuesFrom = release.spec?.valuesFrom?.filter(({ kind, name }) => kind === 'Secret' && name !== VALUES_SECRET);
  const texts: string[] = [];
  const { values } = resolveValues({ ...release, spec: { valuesFrom } as HelmReleaseSpec }, store);
  visit(values, (value) => typeof value === 'string' && texts.push(value));
  return texts;
}

function entryOf(object: Manifest, key: string): string | undefined {
  const [plain, stored] = [valueAt(object, ['stringData', key]), valueAt(object, ['data', key])];
  if (plain !== undefined) return String(plain ?? '');
  if (stored === undefined) return undefined;
  return Buffer.from(String(stored ?? ''), object.kind === 'Secret' ? 'base64' : 'utf8').toString();
}

function unescaped(text: string): string {
  return text.replace(/\\(.)/gs, '$1');
}

/** A path as `helm --set` reads it: `a.b[0].c\.d`. */
function parseTargetPath(text: string): Path {
  return Array.from(text.matchAll(/\[(\d+)\]|(?:\\.|[^.[\\])+/g), ([key, index]) => {
    if (Number(index) > LARGEST_INDEX) throw new Error(`the index in the targetPath ${text} is too large`);
    return index === undefined ? unescaped(key) : Number(index);
  });
}

/** A value as `helm --set` reads it, or in quotes as `--set-string` does. */
function parseTargetValue(raw: string, targetPath: string): unknown {
  const isQuoted = /^(["']).*\1$/s.test(raw);
  const text = isQuoted ? raw.replace(/^["']+|["']+$/g, '') : raw;
  const typed = (word: string) => {
    const isLiteral =
      /^(?:true|false|null)$/i.test(word) || (/^(?:0|-?[1-9]\d*)$/.test(word) && Number.isSafeInteger(+word));
    return !isQuoted && isLiteral ? JSON.parse(word.toLowerCase()) : unescaped(word);
  };
  const list = /^\{(.*)\}$/s.exec(text);
  const words = (list?.[1] ?? text).split(/(?<!\\),/);
  if (list) return words.map(typed);
  if (words.length > 1)
    throw new Error(`the value for the targetPath ${targetPath} has a comma, at which Flux splits it: write it as \\,`);
  return typed(text);
}
