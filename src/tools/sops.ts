import { devNull } from 'node:os';
import { runProgram, RunResult } from './process';
import { DiagnosticError } from '../core/diagnostic';
import { JsonMap } from '../core/json';

const KEY_NOT_FOUND = 128;
const MAC_MISMATCH = 51;

/** Each of these would add a recipient that the fleet does not name. */
const OTHER_RECIPIENTS = [
  'SOPS_KMS_ARN',
  'SOPS_GCP_KMS_IDS',
  'SOPS_HUAWEICLOUD_KMS_IDS',
  'SOPS_AZURE_KEYVAULT_URLS',
  'SOPS_VAULT_URIS',
  'SOPS_PGP_FP',
];

/**
 * Decrypts YAML with the keys that sops finds, and verifies its MAC. The result is never written anywhere.
 * @param file where the text is from, for messages
 * @param ageKey a private key to try beside those
 */
export async function sopsDecrypt(text: string, file: string, ageKey?: string): Promise<string> {
  const result = await sops(['decrypt', '--input-type', 'yaml', '--output-type', 'yaml'], text, ageKey);
  if (result.ok) return result.stdout.toString();
  const [message, next] =
    result.status === KEY_NOT_FOUND
      ? ['sops has no key that decrypts this file', "Set SOPS_AGE_KEY_FILE to the key of one of the file's recipients."]
      : result.status === MAC_MISMATCH
        ? ['this file was changed after it was encrypted', 'Restore it, and make the change with sops edit.']
        : [`sops cannot decrypt this file: ${outcome(result)}`, 'Run sops decrypt on it, with sops 3.10 or later.'];
  throw new DiagnosticError({ code: 'sops-failed', file, message, next });
}

/**
 * Encrypts the values of one YAML document that lie under these keys, at any depth. The MAC covers them alone.
 * @returns the document with its `sops` block
 */
export async function sopsEncrypt(
  text: string,
  keys: readonly string[],
  recipients: readonly string[],
): Promise<JsonMap> {
  const pattern = `^(${keys.map((key) => key.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})$`;
  const result = await sops(
    [
      '--mac-only-encrypted',
      'encrypt',
      `--age=${recipients.join(',')}`,
      `--encrypted-regex=${pattern}`,
      ...['--input-type', 'yaml', '--output-type', 'json', '--filename-override', 'object.yaml'],
    ],
    text,
  );
  if (result.ok) return JSON.parse(result.stdout.toString());
  throw new DiagnosticError({
    code: 'sops-failed',
    message: `sops cannot encrypt for ${recipients.join(', ')}: ${outcome(result)}`,
    next: 'Check that each recipient is a whole public age key, and that sops is 3.10 or later.',
  });
}

/** A `.sops.yaml` in the working directory has no say. */
function sops(args: readonly string[], input: string, ageKey?: string): Promise<RunResult> {
  const env = {
    SOPS_DISABLE_VERSION_CHECK: '1',
    SOPS_AGE_KEY: [ageKey, process.env.SOPS_AGE_KEY].filter(Boolean).join('\n') || undefined,
    ...Object.fromEntries(OTHER_RECIPIENTS.map((name) => [name, undefined])),
  };
  return runProgram('sops', ['--config', devNull, ...args], { input, env });
}

/** Not what sops printed, which can quote a value. */
function outcome({ status }: RunResult): string {
  return status === null ? 'it was ended by a signal' : `it exited with ${status}`;
}
