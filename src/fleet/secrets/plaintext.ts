import { MIRRORS_SECRET, SYSTEM_NAMESPACE, VALUES_SECRET } from '../../catalog/conventions';
import { Finding } from '../../core/diagnostic';
import { formatPath, mapAt, Path } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, isType, Manifest } from '../../core/manifest';
import { credentialsIn } from '../../core/secrets/places';
import { parseYaml } from '../../core/yaml-reader';
import { holdsAnyOf } from '../../core/ciphertext';
import { Cluster, guestObjects } from '../../cozystack/cluster';

/** Secrets that the platform makes of its settings. They are judged by their content, like a ConfigMap. */
const SETTINGS_SECRETS = [VALUES_SECRET, MIRRORS_SECRET];

/**
 * The credentials that a commit of these manifests would disclose. No finding shows one.
 * @param ciphertexts the encrypted values of the sources. `sync` encrypts every entry of a Secret that holds one.
 */
export function* plaintextCredentials(
  cluster: Pick<Cluster, 'declared' | 'guests'>,
  ciphertexts: ReadonlySet<string>,
): Iterable<Finding> {
  for (const object of [...cluster.declared, ...guestObjects(cluster)]) {
    if (isType(object, Kinds.CustomResourceDefinition) || isType(object, Kinds.ApplicationDefinition)) continue;
    const isSecret = isType(object, Kinds.Secret);
    const hasOpenEntries = isSecret && !holdsAnyOf([object.data, object.stringData], ciphertexts);
    const readable = isSecret ? { metadata: object.metadata } : object;
    for (const path of [...credentialsIn(readable), ...(hasOpenEntries ? inSecret(object) : [])]) {
      yield {
        code: 'plaintext-credential',
        object,
        path,
        message: `${describe(object)} holds a credential in the clear, at ${formatPath(path)}`,
        next: 'Encrypt it with sops in its source file. If it is not a credential, waive plaintext-credential on this object.',
      };
    }
  }
}

function inSecret(secret: Manifest): Path[] {
  const { name, namespace } = secret.metadata;
  const holdsSettings = namespace === SYSTEM_NAMESPACE && SETTINGS_SECRETS.includes(name);
  return ['data', 'stringData'].flatMap((field) =>
    Object.entries(mapAt(secret, [field])).flatMap(([key, value]) => {
      const text = field === 'data' ? Buffer.from(String(value ?? ''), 'base64').toString() : String(value ?? '');
      const content = holdsSettings && key.endsWith('.yaml') ? parseYaml(text, key).documents[0]?.value : undefined;
      const isCredential = holdsSettings ? credentialsIn(content ?? text).length > 0 : (value ?? '') !== '';
      return isCredential ? [[field, key]] : [];
    }),
  );
}
