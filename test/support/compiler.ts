import * as path from 'node:path';
import ts from 'typescript';
import { ROOT } from './files';

/** The errors of a user's files, which import the compiled library by its name. Lines count from 1. */
export function compileErrors(files: string | string[], overrides: ts.CompilerOptions = {}) {
  const options = {
    strict: true,
    noEmit: true,
    noUnusedLocals: true,
    skipLibCheck: true,
    types: [],
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.CommonJS,
    paths: { 'cdk8s-cozystack': [path.join(ROOT, 'lib')], '*': [path.join(ROOT, 'node_modules/*')] },
    ...overrides,
  };
  // Most of the declarations' text is doc comments, on which no error depends.
  const host = { ...ts.createCompilerHost(options), jsDocParsingMode: ts.JSDocParsingMode.ParseForTypeErrors };
  const program = ts.createProgram([files].flat(), options, host);
  return ts.getPreEmitDiagnostics(program).map(({ file, start = 0, messageText }) => ({
    line: (file?.getLineAndCharacterOfPosition(start).line ?? -1) + 1,
    message: ts.flattenDiagnosticMessageText(messageText, ' '),
  }));
}
