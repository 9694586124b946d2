import fs from 'node:fs';
import * as path from 'node:path';
import { replaceFiles } from '../../src/core/replace-files';
import { readTree, tempFolder } from '../support/files';

afterEach(() => jest.restoreAllMocks());

const OLD = { first: 'old', empty: '', last: 'old' };
const NAMES = ['first', 'empty', 'added', 'last'];

describe.each(['writeFileSync', 'renameSync'] as const)('where %s fails', (call) => {
  test.each(NAMES)('for the file %s, no file is changed, added or left over', (failing) => {
    const folder = tempFolder(OLD);
    const real = fs[call] as (...args: unknown[]) => void;
    jest.spyOn(fs, call).mockImplementation((...args: unknown[]) => {
      if (path.basename(String(args[0])).startsWith(`.${failing}.`)) throw new Error('ENOSPC');
      real(...args);
    });
    const contents = new Map(NAMES.map((name) => [path.join(folder, name), 'new']));
    expect(() => replaceFiles(contents)).toThrow(`${failing}: error [write-failed] ENOSPC`);
    expect(readTree(folder)).toEqual(OLD);
  });
});
