import * as path from 'node:path';
import * as ts from 'typescript';
import { ROOT } from '../support/files';

/** The errors of a user's file, which imports the compiled library by its name. Lines count from 1. */
export function compileErrors(file: string): { line: number; message: string }[] {
  const program = ts.createProgram([file], {
    strict: true,
    noEmit: true,
    noUnusedLocals: true,
    skipLibCheck: true,
    types: [],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.CommonJS,
    paths: { 'cdk8s-cozystack': [path.join(ROOT, 'lib')], '*': [path.join(ROOT, 'node_modules/*')] },
  });
  return ts.getPreEmitDiagnostics(program).map(({ file: source, start = 0, messageText }) => ({
    line: (source?.getLineAndCharacterOfPosition(start).line ?? -1) + 1,
    message: ts.flattenDiagnosticMessageText(messageText, ' '),
  }));
}
