import { statSync } from 'node:fs';
import { valueAt } from '../core/json';
import { readText } from '../core/text-file';
import { parseYaml } from '../core/yaml-reader';

/** What a fleet file begins with. The API version is the version of its format. */
export const FLEET_TYPE = { apiVersion: 'cozy8s/v1', kind: 'Fleet' } as const;

/** Whether a path names a program that defines a fleet. */
export function isFleetProgram(path: string): boolean {
  return /\.(?:ts|[cm]?js)$/.test(path);
}

/** Whether a path names a fleet: a fleet file, or a program. Every input is asked, so a no must be cheap. */
export function isFleet(path: string): boolean {
  if (isFleetProgram(path)) return true;
  let text: string;
  try {
    // A pipe can be read only once.
    text = statSync(path).isFile() ? readText(path) : '';
  } catch {
    // Whoever reads the file next says what is wrong with it.
    return false;
  }
  if (!/(?:kind|apiVersion)["']?\s*:\s*["']?(?:Fleet|cozy8s)\b/.test(text)) return false;
  const { documents, diagnostics } = parseYaml(text, path);
  // What is wrong with its YAML is then the one thing to say.
  if (documents.length === 0) return diagnostics.length > 0;
  return documents.some(({ value }) => {
    // Either line is enough, so that a slip in the other is reported. Other projects' Fleets have metadata.
    const hasKind = valueAt(value, ['kind']) === FLEET_TYPE.kind && !valueAt(value, ['metadata']);
    return hasKind || String(valueAt(value, ['apiVersion'])).startsWith('cozy8s/');
  });
}
