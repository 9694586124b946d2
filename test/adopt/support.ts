import { existsSync } from 'node:fs';
import * as path from 'node:path';
import * as cdk8s from 'cdk8s';
import * as ts from 'typescript';
import * as library from '../../src';
import { cozy8s, inputFile, objectsIn, printed } from '../support/cli';
import { readTree, tempFolder } from '../support/files';
import { asList } from '../support/live-cluster';

/** Runs `adopt` on a dump of these objects. */
export async function adopted(dump: readonly object[], ...flags: string[]) {
  const [file, folder] = [inputFile(asList(dump)), tempFolder()];
  const result = await cozy8s('adopt', '-f', file, '-o', folder, ...flags);
  const files = readTree(folder);
  const manifests = Object.keys(files).filter((name) => name.startsWith('manifests/'));
  return { ...result, dump: file, folder, files, objects: manifests.flatMap((name) => objectsIn(files[name])) };
}

/** The flags of the command that `adopt` says to run, for any working directory. */
export function advisedFlags({ stderr, folder }: { stderr: string; folder: string }): string[] {
  const words = /^ {2}cozy8s synth (.*) -o dist$/m.exec(stderr)?.[1].split(' ') ?? [];
  return words.map((word) => (existsSync(path.join(folder, word)) ? path.join(folder, word) : word));
}

/** What that command synthesizes. */
export function synthesizedAgain(adoption: { stderr: string; folder: string }): Promise<any[]> {
  return printed('synth', '--stdout', ...advisedFlags(adoption));
}

/** What a generated app synthesizes. */
export function outputOfApp(source: string): any[] {
  const warn = jest.spyOn(console, 'warn').mockImplementation(() => {});
  let text = '';
  const synth = jest.spyOn(library.StagedApp.prototype, 'synth').mockImplementation(function (this: library.StagedApp) {
    text = this.synthYaml();
  });
  try {
    const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
    const run = new Function('require', 'exports', ts.transpileModule(source, { compilerOptions }).outputText);
    run((name: string) => (name === 'cdk8s' ? cdk8s : library), {});
    return objectsIn(text);
  } finally {
    warn.mockRestore();
    synth.mockRestore();
  }
}
