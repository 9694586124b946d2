/** Secrets in structured values: what the keys around a value say about it. */
import { isCredentialSetting, isGeneratedSecret, isPlaceholder, looksGenerated, secrecyOfName } from './names';
import { holdsCredential } from './text';
import { isMap, JsonMap, mapAt, own, Path } from '../json';
import { Kinds } from '../kinds';

const CHAT = /slack|discord|mattermost|msteams|pagerduty|opsgenie/i;
/** Reports hide these whole, but what is in them is encoded or is no credential. */
const OPAQUE_KEYS = ['sops', 'binaryData'];
/** As text this is a password. As a map it is a section of settings. */
const AUTH = /auth$/i;
const SELECTOR_KEYS = ['name', 'operator', 'value', 'values', 'path', 'effect'];
const SELECTS_ENTRY = /^(?:namespace|key|.*Key)$/;
const FLAG = /^--?[\w.-]+$/;

/** Whether a map may keep a secret under a key. Everything below that key may then be one too. */
export function holdsSecret(map: JsonMap, key: string): boolean {
  if (OPAQUE_KEYS.includes(key) || CHAT.test(key) || isSecretData(map, key)) return true;
  // Text directly under a user's name can only be the password.
  if (key === 'users') return Object.values(mapAt(map, [key])).some((user) => typeof user === 'string');
  if (key === 'value') return secrecyOfName(variableName(map) ?? '') !== undefined;
  // Beside these, `key` names a label or an entry of a Secret.
  if (key === 'key') return !SELECTOR_KEYS.some((other) => other in map);
  return secrecyOfName(key) !== undefined && (!AUTH.test(key) || typeof map[key] === 'string');
}

/** Whether an item of a list is the value of the flag before it, as in `--password`, `hunter2`. */
export function followsSecretFlag(list: readonly unknown[], index: number): boolean {
  const flag = list[index - 1];
  return typeof flag === 'string' && FLAG.test(flag) && secrecyOfName(flag) !== undefined;
}

/** Whether a path may lead to a secret. For a message, which knows the path and not the maps along it. */
export function leadsToSecret(path: Path): boolean {
  const isSecretStep = (step: string) =>
    step === 'data' || step === 'stringData' || (step !== 'key' && holdsSecret({}, step));
  return path.at(-2) === 'users' || path.some((step) => typeof step === 'string' && isSecretStep(step));
}

/** The name of an environment variable, or of a parameter in the same style. */
export function variableName({ name, key }: JsonMap): string | undefined {
  if (typeof name === 'string') return name;
  return typeof key === 'string' && key !== 'key' ? key : undefined;
}

/** Charts take whole manifests among their values, under keys such as `extraObjects`. */
function isSecretData(map: unknown, key: unknown): boolean {
  return (key === 'data' || key === 'stringData') && isMap(map) && map.kind === Kinds.Secret.kind;
}

/**
 * Where a value holds credentials in the clear. A value counts by its text, or by its place. Only a place that
 * `holdsSecret` or `followsSecretFlag` picks can count, so reports hide whatever is found here.
 */
export function credentialsIn(root: unknown): Path[] {
  const found: Path[] = [];
  const path: (string | number)[] = [];
  const parents: unknown[] = [];
  const walk = (value: unknown, isSecretPlace: boolean): void => {
    if (typeof value === 'string' || typeof value === 'number') {
      const text = String(value);
      if ((isSecretPlace && isCredentialAt(path, parents, text)) || holdsCredential(text)) found.push([...path]);
    }
    if (typeof value !== 'object' || value === null) return;
    parents.push(value);
    for (const [key, inner] of Object.entries(value)) {
      const isList = Array.isArray(value);
      path.push(isList ? Number(key) : key);
      if (!isList && holdsCredential(key)) found.push([...path]);
      else if (isList) walk(inner, isSecretPlace || followsSecretFlag(value, Number(key)));
      else walk(inner, isSecretPlace || holdsSecret(value as JsonMap, key));
      path.pop();
    }
    parents.pop();
  };
  walk(root, false);
  return found;
}

/** @param parents the map or list that each step of the path is taken in */
function isCredentialAt(path: Path, parents: readonly unknown[], text: string): boolean {
  const [step, above] = [path.at(-1), path.at(-2)];
  const parent = parents.at(-1);
  if (isPlaceholder(text) || path.some((each) => OPAQUE_KEYS.includes(String(each)))) return false;
  if (isSecretData(parents.at(-2), above)) return true;
  if (Array.isArray(parent) && followsSecretFlag(parent, Number(step)))
    return holdsCredential(`${parent[Number(step) - 1]} ${text}`);
  // The platform's DNS settings only ever point at Secrets.
  if (path.includes('dns01')) return false;

  const map = isMap(parent) ? parent : {};
  const name = !isMap(parent) ? String(above) : step === 'value' ? (variableName(map) ?? String(above)) : String(step);
  // An annotation such as `auth-secret` names a Secret, and one is the waiver of this very finding.
  if (path[0] === 'metadata') return isGeneratedSecret(name, text);
  if (selectsEntry(map, name)) return false;
  if (above === 'passwords') return !/^existing|^secretName$/.test(name);
  // A login in Docker's configuration.
  if (step === 'auth' && path.at(-3) === 'auths') return true;
  if (/authorization$/i.test(name) && holdsCredential(`authorization: ${text}`)) return true;
  if (isWebhookAddress(path, name, text)) return true;
  return isCredentialSetting(name, text) || isGeneratedSecret(name, text);
}

/** `secretKey` beside `secretName` says where in that Secret to look. */
function selectsEntry(map: JsonMap, key: string): boolean {
  if ('secretName' in map && SELECTS_ENTRY.test(key) && secrecyOfName(key) !== 'credential') return true;
  const nameKey = key.replace(
    /(secret-?)key$/i,
    (_, secret: string) => secret + (secret.endsWith('-') ? 'name' : 'Name'),
  );
  return nameKey !== key && (own(map, nameKey) !== undefined || 'remoteRef' in map);
}

function isWebhookAddress(path: Path, name: string, text: string): boolean {
  const isChat = /webhook/i.test(name) || [...path.slice(-3), name].some((step) => CHAT.test(String(step)));
  return isChat && looksGenerated(/^https?:\/\/[^/]+\/(.+)/.exec(text)?.[1] ?? '');
}
