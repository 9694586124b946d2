import fs from 'node:fs';
import * as path from 'node:path';
import { DiagnosticError, messageOf } from './diagnostic';

/**
 * Gives files new contents, all of them or none. Each is written beside its place and then renamed, so that a full
 * disk or a kill leaves no file half-written. A file keeps its permissions and its owner, and a link stays a link.
 */
export function replaceFiles(contents: ReadonlyMap<string, string | Buffer>): void {
  const prepared: { file: string; target: string; next: string; previous?: Buffer }[] = [];
  const replaced: typeof prepared = [];
  let current: string | undefined;
  try {
    for (const [file, text] of contents) {
      current = file;
      const old = fs.statSync(file, { throwIfNoEntry: false });
      if (old && !old.isFile()) throw new Error('the path is not a regular file');
      const target = old ? fs.realpathSync(file) : file;
      // A rename would go through although the file is write-protected.
      if (old) fs.accessSync(target, fs.constants.W_OK);
      else fs.mkdirSync(path.dirname(target), { recursive: true });
      const next = path.join(path.dirname(target), `.${path.basename(target)}.cozy8s-${process.pid}`);
      prepared.push({ file, target, next, previous: old && fs.readFileSync(target) });
      fs.writeFileSync(next, text, { flush: true, mode: old?.mode });
      if (!old) continue;
      fs.chmodSync(next, old.mode);
      if (process.getuid?.() === 0) fs.chownSync(next, old.uid, old.gid);
    }
    for (const each of prepared) {
      current = each.file;
      fs.renameSync(each.next, each.target);
      replaced.push(each);
    }
  } catch (error) {
    for (const { target, previous } of replaced) {
      if (previous) fs.writeFileSync(target, previous);
      else fs.rmSync(target);
    }
    const next = 'No file was changed. Remove the cause and run again.';
    throw new DiagnosticError({ code: 'write-failed', file: current, message: messageOf(error), next });
  } finally {
    for (const { next } of prepared) fs.rmSync(next, { force: true });
  }
}
