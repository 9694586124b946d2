/** Follows a page of the manual as its reader would. */
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { ROOT, writeFiles } from './files';

/** A fenced block, and the prose between it and the block before. */
export interface Block {
  readonly language: string;
  readonly code: string;
  readonly prose: string;
}

/** Runs the commands of one block, and gives what a terminal would show. */
export type Shell = (commands: string) => Promise<{ readonly status: number | null; readonly output: string }>;

/** The blocks of a page in docs/. */
export function blocksOf(page: string): Block[] {
  const text = readFileSync(path.join(ROOT, 'docs', page), 'utf8');
  return Array.from(text.matchAll(/([^]*?)^```(\w+)\n([^]*?)^```$/gm), ([, prose, language, code]) => ({
    language,
    code,
    prose,
  }));
}

/** The file that a block stands for, which a comment on its first line names. */
export function fileOf({ code }: Block): string | undefined {
  return /^(?:#|\/\/) (\S+\.\w+)\n/.exec(code)?.[1];
}

/** Writes a block to its file, or applies a `diff` block to it. Each hunk must match exactly once. */
export function applyBlock(folder: string, block: Block): void {
  const file = fileOf(block);
  if (file === undefined) throw new Error(`this block names no file:\n${block.code}`);
  if (block.language !== 'diff') return writeFiles(folder, { [file]: block.code });
  let text = readFileSync(path.join(folder, file), 'utf8');
  for (const hunk of block.code.replace(/^.*\n/, '').split(/^@@\n/m)) {
    const [before, after] = [/^\+.*\n/gm, /^-.*\n/gm].map((other) => hunk.replace(other, '').replace(/^./gm, ''));
    const parts = text.split(before);
    if (parts.length !== 2) throw new Error(`${file} has these lines ${parts.length - 1} times:\n${before}`);
    text = parts.join(after);
  }
  writeFiles(folder, { [file]: text });
}

/**
 * Writes the files and runs the `sh` blocks. A `text` block after one is its whole output, where a line `...` stands for
 * any lines. Commands must succeed, unless the prose before their output says "exits 3" or the like.
 * @param folder gives the working directory, which a command may have changed
 */
export async function follow(blocks: readonly Block[], folder: () => string, shell: Shell): Promise<void> {
  for (const [index, block] of blocks.entries()) {
    if (block.language === 'text') expect(blocks[index - 1].language).toBe('sh');
    else if (block.language !== 'sh') applyBlock(folder(), block);
    else {
      const shown = blocks[index + 1]?.language === 'text' ? blocks[index + 1] : undefined;
      const { status, output } = await shell(block.code);
      expect({ commands: block.code, status, output }).toEqual({
        commands: block.code,
        status: Number(/exits (\d)/.exec(shown?.prose ?? '')?.[1] ?? 0),
        output: shown ? expected(shown.code) : expect.any(String),
      });
    }
  }
}

function expected(shown: string): unknown {
  const parts = shown.split(/^\.\.\.\n/m);
  if (parts.length === 1) return shown;
  const literal = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return expect.stringMatching(new RegExp(`^${parts.map(literal).join('(?:.*\\n)*')}$`));
}
