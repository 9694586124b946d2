import { ClusterDefinition, Located, Reference, ReleaseDefinition } from './definition';
import { atReference, mergeLocated, readReferenced } from './layers';
import { releaseObjects } from './release-objects';
import { Reveal } from './secrets/keyring';
import { SecretSources, strayCiphertextFindings } from './secrets/sources';
import { Diagnostic } from '../core/diagnostic';
import { compact, nest, Path } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, idOf, isType, Manifest } from '../core/manifest';
import { coalesce, overlay } from '../core/merge';
import { didYouMean, shortlist } from '../core/suggest';
import { readYamlMap } from '../core/text-file';
import { toYaml } from '../core/yaml-writer';
import { Input, parseManifests, readInput, SourcedManifest } from '../manifests/read';
import { isEncrypted, withoutComments, withoutSops } from '../core/ciphertext';
import { OPERATOR } from '../cozystack/platform/operator-objects';
import { PLATFORM, VALUES_PATH } from '../cozystack/platform/settings';

/** The objects of one cluster of a fleet, read once and assembled with or without a key. */
export class ClusterInput {
  public readonly secrets = new SecretSources();

  private readonly diagnostics: Diagnostic[] = [];
  private readonly objects: SourcedManifest[];
  private readonly secretValues = new Map<string, Located>();

  constructor(private readonly cluster: ClusterDefinition) {
    const inputs = this.read(cluster.inputs);
    // One by one, since a later override wins.
    const overrides = cluster.overrides.flatMap((entry) => this.read([entry]));
    this.objects = this.withPlatformSettings(this.withOverrides(inputs, overrides));
    for (const release of cluster.releases) this.readSecretValues(release);
    for (const object of this.objects)
      this.diagnostics.push(...strayCiphertextFindings(asLocated(object), this.secrets.ciphertexts));
    // These are never decrypted, not even where a source holds the same ciphertext.
    for (const values of [...cluster.releases.map((release) => release.values), cluster.installerValues ?? []].flat())
      this.diagnostics.push(...strayCiphertextFindings(values, new Set()));
  }

  /** The input to build. With `reveal` it holds plaintext. */
  public assemble(reveal?: Reveal): Input {
    const objects = reveal ? withSecretsDecrypted(this.objects, reveal) : this.objects;
    const open = reveal ?? withoutComments;
    const secretValues = new Map(
      Array.from(this.secretValues, ([name, each]) => [name, { ...each, value: open(each.value) }]),
    );
    const namespaces = objects.flatMap(({ manifest }) =>
      isType(manifest, Kinds.Namespace) ? manifest.metadata.name : [],
    );
    return {
      objects: [...objects, ...releaseObjects(this.cluster, secretValues, new Set(namespaces))],
      diagnostics: this.diagnostics,
    };
  }

  /** Files first, in one go, so that a file which is named twice is read once. */
  private read(entries: readonly (Reference | Located)[]): SourcedManifest[] {
    const files = entries.filter((entry): entry is Reference => 'path' in entry);
    const { objects, diagnostics } = readInput(files.map((file) => file.path));
    for (const diagnostic of diagnostics) {
      const named = files.find((file) => file.path === diagnostic.file);
      this.diagnostics.push(named ? atReference(diagnostic, named) : diagnostic);
    }
    for (const source of objects) this.secrets.add(asLocated(source));
    for (const { value, locate } of entries.filter((entry): entry is Located => 'value' in entry)) {
      const inline = parseManifests(toYaml(value), '');
      for (const { manifest } of inline.objects) objects.push({ manifest, locate });
      for (const { code, message, next } of inline.diagnostics)
        this.diagnostics.push({ code, message, next, ...locate([]) });
    }
    return objects;
  }

  private withOverrides(inputs: SourcedManifest[], overrides: readonly SourcedManifest[]): SourcedManifest[] {
    const indexes = new Map(inputs.map(({ manifest }, index) => [idOf(manifest), index]));
    let known: string[] | undefined;
    for (const override of overrides) {
      const index = indexes.get(idOf(override.manifest));
      if (index !== undefined) {
        const [below, above] = [inputs[index].manifest, override.manifest].map(withoutSops);
        const { locate } = mergeLocated([inputs[index], override].map(asLocated));
        inputs[index] = { manifest: coalesce(below, above) as Manifest, locate };
        continue;
      }
      const name = describe(override.manifest);
      known ??= inputs.map(({ manifest }) => describe(manifest));
      this.diagnostics.push({
        code: 'unknown-name',
        message: `${name} is overridden, but is not among the inputs`,
        next: didYouMean(name, shortlist(name, known), 'List it under inputs.'),
        ...override.locate(['metadata', 'name']),
      });
    }
    return inputs;
  }

  private withPlatformSettings(objects: SourcedManifest[]): SourcedManifest[] {
    const { variant, platformValues } = this.cluster;
    if (variant === undefined && !platformValues) return objects;
    const find = (id: string) => objects.find(({ manifest }) => idOf(manifest) === id);
    const setting = variant === undefined ? 'platformValues' : 'variant';
    if (find(idOf(OPERATOR))) {
      this.diagnostics.push({
        code: 'multiple-platforms',
        message: `${setting} is set, but the cluster's inputs or constructs hold a platform that is already synthesized, with its operator`,
        next: "Move the setting to the Platform construct, or use an input that has the platform Package but not the operator's objects.",
        ...this.cluster.locate([setting]),
      });
      return objects;
    }
    const given = find(idOf(PLATFORM));
    const layers = given ? [{ value: withoutSops(given.manifest), locate: given.locate }] : [];
    const settings = overlay(
      given ? {} : PLATFORM,
      { spec: compact({ variant }) },
      platformValues && nest(VALUES_PATH, platformValues.value),
    );
    const locate = (at: Path) =>
      at[1] === 'components' && platformValues
        ? platformValues.locate(at.slice(VALUES_PATH.length))
        : this.cluster.locate([setting]);
    const merged = mergeLocated([...layers, { value: settings, locate }]);
    return [{ manifest: merged.value as Manifest, locate: merged.locate }, ...objects.filter((each) => each !== given)];
  }

  private readSecretValues({ name, secretValuesFiles }: ReleaseDefinition): void {
    const documents = secretValuesFiles.flatMap((file) => {
      const document = readReferenced(file, readYamlMap, this.diagnostics);
      if (!document) return [];
      this.secrets.add(document);
      if (isEncrypted(document.value)) return { ...document, value: withoutSops(document.value) };
      const next = 'Encrypt it with sops encrypt --in-place, or list it under valuesFiles.';
      this.diagnostics.push({
        code: 'invalid-secret',
        message: `${file.path} is not encrypted`,
        next,
        ...file.location,
      });
      return [];
    });
    if (documents.length > 0) this.secretValues.set(name, mergeLocated(documents));
  }
}

/** An object as a map that knows its lines. */
export function asLocated({ manifest, locate }: SourcedManifest): Located {
  return { value: manifest, locate };
}

/** The objects with their secrets in the clear. */
export function withSecretsDecrypted(objects: readonly SourcedManifest[], reveal: Reveal): SourcedManifest[] {
  return objects.map((source) => ({ ...source, manifest: reveal(withoutSops(source.manifest)) }));
}
