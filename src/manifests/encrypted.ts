import { build, BuildOptions } from './build';
import { Input, SourcedManifest } from './read';
import { Synthesis } from '../constructs/private/synthesis';
import { Diagnostic, inReportOrder } from '../core/diagnostic';
import { sameJson, valueAt } from '../core/json';
import { describe, idOf, Manifest } from '../core/manifest';
import { ciphertextsIn, holdsAnyOf, isCiphertext, isEncrypted, withoutSops } from '../core/ciphertext';
import { decryptionFault } from '../model/rules/decryption';

const IDENTIFYING = [['apiVersion'], ['kind'], ['metadata', 'name'], ['metadata', 'namespace']];

/** Flux takes an object with this block for an encrypted one and fails on it, so ciphertext never becomes a password. */
const AWAITS_SYNC = { mac: 'none: only cozy8s sync can encrypt this object for its cluster' };

/**
 * Builds an input in which SOPS may have encrypted objects. No key is needed, and encrypted values are not checked.
 *
 * SOPS ties each value to its path, so an object can be decrypted only if synthesis leaves its body as it was.
 * @param forSync every encrypted value that `sync` will decrypt and encrypt anew. Those may move.
 */
export function buildEncrypted(input: Input, options: BuildOptions, forSync?: ReadonlySet<string>): Synthesis {
  const encrypted = input.objects.filter(({ manifest }) => isEncrypted(manifest));
  if (encrypted.length === 0 && !forSync?.size) return build(input, options);

  const nameless = encrypted.filter(({ manifest }) => IDENTIFYING.some((at) => isCiphertext(valueAt(manifest, at))));
  if (nameless.length > 0)
    return { stages: [], diagnostics: inReportOrder([...input.diagnostics, ...nameless.map(namelessFault)]) };

  const objects = input.objects.map((source) => ({ ...source, manifest: withoutSops(source.manifest) }));
  const synthesis = build({ ...input, objects }, options);
  const moved = new Map(encrypted.map((source) => [idOf(source.manifest), source]));
  const unreadable: Diagnostic[] = [];
  const withBlock = (object: Manifest): Manifest => {
    const source = moved.get(idOf(object));
    if (source && staysDecryptable(source.manifest, object)) {
      moved.delete(idOf(object));
      const passed = { ...object, sops: source.manifest.sops };
      const fault = decryptionFault(passed);
      if (!fault) return passed;
      unreadable.push({ ...fault, ...source.locate(fault.path ?? []) });
    }
    return forSync && holdsAnyOf(object, forSync) ? { ...object, sops: AWAITS_SYNC } : object;
  };
  const stages = synthesis.stages.map((stage) => ({ ...stage, objects: stage.objects.map(withBlock) }));
  const isAboutCiphertext = ({ code, object, path }: Diagnostic) =>
    code !== 'unknown-key' && path !== undefined && isCiphertext(valueAt(object, path));
  const diagnostics = [
    ...synthesis.diagnostics.filter((each) => !isAboutCiphertext(each)),
    ...(forSync ? [] : [...Array.from(moved.values(), movedFault), ...unreadable]),
  ];
  return { ...synthesis, stages, diagnostics: inReportOrder(diagnostics) };
}

/** Flux does not verify the MAC, so what synthesis adds to the metadata does no harm. */
function staysDecryptable(source: Manifest, result: Manifest): boolean {
  const body = ({ metadata: _metadata, ...rest }: Manifest) => withoutSops(rest);
  const inMetadata = (object: Manifest) =>
    ciphertextsIn(object.metadata)
      .map(({ text }) => text)
      .sort();
  return sameJson(body(source), body(result)) && sameJson(inMetadata(source), inMetadata(result));
}

function namelessFault(source: SourcedManifest): Diagnostic {
  return {
    code: 'invalid-secret',
    message: 'the kind or the name of this object is encrypted, so that neither Flux nor cozy8s can tell what it is',
    next: "Encrypt the secret values alone, as with sops encrypt --encrypted-regex '^(data|stringData)$'.",
    ...source.locate([]),
  };
}

function movedFault({ manifest, locate }: SourcedManifest): Diagnostic {
  return {
    code: 'invalid-secret',
    message: `${describe(manifest)} is encrypted, and synthesis moves its values to where Flux could not decrypt them`,
    next: "List the file under a fleet's inputs and deliver it with cozy8s sync, which encrypts the output again.",
    ...locate(['sops']),
  };
}
