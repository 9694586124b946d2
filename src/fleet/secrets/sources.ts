import { SecretFile } from './keyring';
import { Diagnostic } from '../../core/diagnostic';
import { formatPath } from '../../core/json';
import { ciphertextsIn, isEncrypted, recipientsOf, withoutSops } from '../../core/ciphertext';
import { Located } from '../definition';

/** The encrypted files that one cluster is made from. */
export class SecretSources {
  /** Every encrypted value in them. */
  public readonly ciphertexts = new Set<string>();

  private readonly byPath = new Map<string, SecretFile>();

  public get files(): SecretFile[] {
    return [...this.byPath.values()];
  }

  /** Notes a document from a file, if it is encrypted. */
  public add({ value, locate }: Located): void {
    if (!isEncrypted(value)) return;
    const path = locate([]).file ?? '';
    this.byPath.set(path, { path, recipients: recipientsOf(value) });
    for (const { text } of ciphertextsIn(withoutSops(value))) this.ciphertexts.add(text);
  }
}

/** Ciphertext that was copied out of its file, and that nothing could therefore decrypt. */
export function strayCiphertextFindings({ value, locate }: Located, decryptable: ReadonlySet<string>): Diagnostic[] {
  return ciphertextsIn(withoutSops(value))
    .filter(({ text }) => !decryptable.has(text))
    .map(({ path }) => ({
      code: 'invalid-secret',
      message: `${formatPath(path)} is ciphertext outside the file that sops wrote, where nothing can decrypt it`,
      next: 'Keep the value in an encrypted file, and list that file under inputs, overrides or secretValuesFiles.',
      ...locate(path),
    }));
}
