import { AdoptedFile } from './adopted-files';
import { Adoption } from './adoption';
import { groupBy } from '../../core/collections';
import { printable } from '../../core/diagnostic';
import { unlessEmpty } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { groupOf, idOf, manifest, Manifest } from '../../core/manifest';
import { isDnsLabel } from '../../core/names';
import { toYaml, toYamlStream } from '../../core/yaml-writer';
import { INSTALLER } from '../../cozystack/platform/installer';
import { PLATFORM } from '../../cozystack/platform/settings';
import { isTenantNamespace } from '../../cozystack/tenants';

const MANIFESTS = 'manifests';

/** The file of the installer's values. It lies beside the manifests, because it is not one. */
export const INSTALLER_FILE = 'installer-values.yaml';

/**
 * The command that synthesizes the files, from their folder.
 * @param release as `--cozystack` takes it
 */
export function synthCommandLine({ objects, installer }: Adoption, release: string): string {
  const words = [
    ...['cozy8s', 'synth', '-f', MANIFESTS, '--cozystack', release],
    ...(objects.some(isPlatform) ? ['--mode', 'managed'] : []),
    ...(unlessEmpty(installer) ? ['--installer-values', INSTALLER_FILE] : []),
    ...['-o', 'dist'],
  ];
  const quoted = (word: string) => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
  return printable(words.map(quoted).join(' '));
}

/** An adoption as YAML input: a file for the platform, the packages, Flux's objects, and each tenant's namespace. */
export function asYaml(adoption: Adoption, release: string): AdoptedFile[] {
  const { installer } = adoption;
  const header = `# Synthesize with these flags. Without them, the output would differ from the adopted platform:\n#   ${synthCommandLine(adoption, release)}\n`;
  const files = Array.from(groupBy(adoption.objects, fileOf), ([name, objects]) => ({
    name: `${MANIFESTS}/${name}.yaml`,
    text: (objects.some(isPlatform) ? header : '') + toYamlStream(objects),
    objects,
  }));
  if (!unlessEmpty(installer)) return files;
  return [...files, { name: INSTALLER_FILE, text: toYaml(installer), objects: [installerObject(adoption)] }];
}

/** The installer's values as an object that findings can name. */
export function installerObject({ installer }: Adoption): Manifest {
  return manifest(INSTALLER, INSTALLER.metadata, installer);
}

function isPlatform(object: Manifest): boolean {
  return idOf(object) === idOf(PLATFORM);
}

function fileOf(object: Manifest): string {
  const { namespace } = object.metadata;
  if (isPlatform(object)) return 'platform';
  if (groupOf(object) === groupOf(Kinds.Package)) return 'packages';
  return isTenantNamespace(namespace) && isDnsLabel(namespace) ? `tenants/${namespace}` : 'flux';
}
