import type { Synthesis } from '../../constructs/private/synthesis';
import { definitionOf, Diagnostic, DiagnosticError, severityOf } from '../../core/diagnostic';
import { formatPath, valueAt } from '../../core/json';
import { describe } from '../../core/manifest';
import { readText } from '../../core/text-file';
import { parseYaml, parseYamlValues } from '../../core/yaml-reader';
import {
  ciphertextsIn,
  ciphertextType,
  isCiphertext,
  mapScalars,
  withoutComments,
  withoutSops,
} from '../../core/ciphertext';
import { Stage } from '../../model/stages';
import { sopsDecrypt } from '../../tools/sops';

/** Gives a copy of a value with plaintext in place of its ciphertext. */
export type Reveal = <T>(value: T) => T;

/** A file that SOPS encrypted. */
export interface SecretFile {
  readonly path: string;
  /** The public age keys that can read it. */
  readonly recipients: readonly string[];
}

/** A synthesis that was made without a key, and the way to make it again with one. */
export interface SealedSynthesis extends Synthesis {
  readonly secretFiles: readonly SecretFile[];
  rebuild(reveal: Reveal): Synthesis;
}

/** Decrypts source files in memory, each one once. */
export class Keyring {
  private readonly files = new Map<string, Promise<void>>();
  /** Every ciphertext has a nonce of its own, so it tells its value wherever it has been moved to. */
  private readonly plaintexts = new Map<string, unknown>();

  /** @param ageKey a private key to try beside those that sops finds */
  constructor(private readonly ageKey?: string) {}

  /** The stages with their secrets in the clear, for a program's standard input. Never print or write them. */
  public async openStages(sealed: SealedSynthesis): Promise<readonly Stage[]> {
    if (sealed.secretFiles.length === 0) return sealed.stages;
    for (const { path } of sealed.secretFiles) {
      if (!this.files.has(path)) this.files.set(path, this.decrypt(path));
      await this.files.get(path);
    }
    const { stages, diagnostics } = sealed.rebuild((root) => mapScalars(root, (value) => this.plaintextOf(value)));
    const errors = diagnostics.filter((each) => severityOf(each) === 'error');
    if (errors.length > 0) throw new DiagnosticError(errors.map(withoutValues));
    return stages;
  }

  private plaintextOf(value: unknown): unknown {
    if (!isCiphertext(value)) return value;
    if (this.plaintexts.has(value)) return this.plaintexts.get(value);
    throw new DiagnosticError({
      code: 'sops-failed',
      message: 'a secret file changed while it was read',
      next: 'Run again.',
    });
  }

  private async decrypt(file: string): Promise<void> {
    const text = readText(file);
    const { documents, diagnostics } = parseYaml(await sopsDecrypt(text, file, this.ageKey), file);
    if (diagnostics.length > 0) throw inexactValueError(file);
    // An empty document is its `sops` block on one side, and nothing on the other.
    const hasContent = (value: unknown) => Object.keys(value ?? {}).length > 0;
    const opened = documents.map((document) => document.value).filter(hasContent);
    const sealed = parseYamlValues(text, file).map((each) => withoutComments(withoutSops(each as object)));
    for (const [index, document] of sealed.filter(hasContent).entries()) {
      for (const { path, text: ciphertext } of ciphertextsIn(document)) {
        const value = valueAt(opened[index], path);
        const isFaithful = ciphertextType(ciphertext) === 'str' ? typeof value === 'string' : value !== undefined;
        if (!isFaithful) throw inexactValueError(file);
        this.plaintexts.set(ciphertext, value);
      }
    }
  }
}

function inexactValueError(file: string): DiagnosticError {
  const message =
    'the file holds an encrypted value that cozy8s cannot represent exactly, such as a number beyond 2^53';
  return new DiagnosticError({
    code: 'invalid-secret',
    file,
    message,
    next: 'Open the file with sops edit, and put the value in quotes.',
  });
}

/** The rules quote the values that they refuse. */
function withoutValues({ code, file, line, constructPath, object, path = [] }: Diagnostic): Diagnostic {
  const subject = [object && describe(object), formatPath(path)].filter(Boolean).join(': ') || 'a value';
  const message = `${subject} fails a check once it is decrypted`;
  return {
    code,
    file,
    line,
    constructPath,
    message,
    next: `${definitionOf({ code }).meaning} Correct it with sops edit.`,
  };
}
