import fs from 'node:fs';
import * as path from 'node:path';
import { RECORD_FILE, writeOutputFolder } from '../../src/core/output-folder';
import { fileNames } from '../../src/model/stage-files';
import { readTree, tempFolder, writeFiles } from '../support/files';

// These tests write thousands of times. test/real/concurrent-runs.test.ts tests the locks, with real processes.
jest.mock('../../src/core/lock-keeper', () => ({ askLockKeeper: () => undefined }));

const files = (entries: Record<string, string>) => new Map(Object.entries(entries));
const OLD = files({ 'a/one.yaml': '1', 'a/two.yaml': '2', 'b/three.yaml': '3' });
const NEW = files({ 'a/one.yaml': 'changed', 'c/four.yaml': '4' });

function contents(folder: string) {
  const { [RECORD_FILE]: _record, ...rest } = readTree(folder);
  return rest;
}

afterEach(() => jest.restoreAllMocks());

describe.each([
  ['a folder of its own', {}],
  ['the root of a Git checkout', { '.git/HEAD': 'ref' }],
])('in %s', (_, present: Record<string, string>) => {
  let parent: string;
  let out: string;
  beforeEach(() => {
    parent = tempFolder();
    out = path.join(parent, 'out');
    writeFiles(out, present);
    writeOutputFolder(out, OLD);
  });

  test('stale files go, and files of others stay', () => {
    const others = { 'README.md': 'mine', 'a/mine.yaml': 'mine', 'notes/x.txt': 'mine' };
    writeFiles(out, others);
    fs.symlinkSync('README.md', path.join(out, 'link'));
    writeOutputFolder(out, NEW);
    expect(contents(out)).toEqual({ ...present, ...others, link: 'mine', 'a/one.yaml': 'changed', 'c/four.yaml': '4' });
    expect(fs.readlinkSync(path.join(out, 'link'))).toBe('README.md');
    expect(fs.existsSync(path.join(out, 'b'))).toBe(false);
    expect(fs.readdirSync(parent)).toEqual(['out']);
  });

  test('the same output touches nothing', () => {
    const inode = () => fs.statSync(path.join(out, 'a/one.yaml')).ino;
    const before = inode();
    writeOutputFolder(out, OLD);
    expect(inode()).toBe(before);
  });

  test.each(['c/four.yaml', 'c'])("another's file at %s stops the run", (name) => {
    writeFiles(out, { [name]: 'mine' });
    const before = readTree(out);
    expect(() => writeOutputFolder(out, NEW)).toThrow('output-conflict');
    expect(readTree(out)).toEqual(before);
  });

  test("a link in a stage's place is not written through", () => {
    const elsewhere = tempFolder();
    fs.symlinkSync(elsewhere, path.join(out, 'c'));
    expect(() => writeOutputFolder(out, NEW)).toThrow('output-conflict');
    expect(fs.readdirSync(elsewhere)).toEqual([]);
  });

  test('a record that names files outside the folder cannot remove them', () => {
    writeFiles(parent, { 'precious.txt': 'mine' });
    fs.writeFileSync(
      path.join(out, RECORD_FILE),
      JSON.stringify({ formatVersion: 1, files: [...OLD.keys(), '../precious.txt'] }),
    );
    writeOutputFolder(out, NEW);
    expect(fs.readFileSync(path.join(parent, 'precious.txt'), 'utf8')).toBe('mine');
  });

  test.each(['<<<<<<< HEAD', '{"formatVersion":2,"files":[]}'])('the record %p is refused', (record) => {
    fs.writeFileSync(path.join(out, RECORD_FILE), record);
    expect(() => writeOutputFolder(out, NEW)).toThrow('list of generated files');
  });

  test('a record that an editor saved with a byte order mark still counts', () => {
    const record = path.join(out, RECORD_FILE);
    fs.writeFileSync(record, `\ufeff${fs.readFileSync(record, 'utf8').replaceAll('\n', '\r\n')}`);
    writeOutputFolder(out, NEW);
    expect(contents(out)).toEqual({ ...present, ...Object.fromEntries(NEW) });
  });

  /** Writes NEW once for each call that changes the disk, with that call failing. */
  function failAtEachStep(staysFailed: boolean, inspect: (hasThrown: boolean) => void) {
    let [failAt, calls, hasThrown] = [-1, 0, false];
    do {
      [failAt, calls, hasThrown] = [failAt + 1, 0, false];
      const changes = ['mkdirSync', 'chmodSync', 'writeFileSync', 'cpSync', 'renameSync'];
      for (const name of [...changes, ...(staysFailed ? ['rmSync', 'rmdirSync'] : [])] as 'rmSync'[]) {
        const real = fs[name] as (...args: unknown[]) => void;
        jest.spyOn(fs, name).mockImplementation((...args: unknown[]) => {
          if (staysFailed ? calls++ >= failAt : calls++ === failAt) throw new Error('ENOSPC: no space left on device');
          real(...args);
        });
      }
      try {
        writeOutputFolder(out, NEW);
      } catch {
        hasThrown = true;
      }
      jest.restoreAllMocks();
      inspect(hasThrown);
    } while (calls > failAt);
    // Three files and two renames at the least.
    expect(failAt).toBeGreaterThanOrEqual(5);
  }

  const [before, after] = [OLD, NEW].map((each) => ({ ...present, ...Object.fromEntries(each) }));

  test('a failure at any step leaves the old output whole', () => {
    const others = { 'a/mine.yaml': 'mine' };
    writeFiles(out, others);
    failAtEachStep(false, (hasThrown) => {
      expect(contents(out)).toEqual({ ...(hasThrown ? before : after), ...others });
      expect(fs.readdirSync(parent)).toEqual(['out']);
      writeOutputFolder(out, OLD);
    });
  });

  test.each([
    ['the old output', OLD],
    ['the new one', NEW],
    ['a third', files({ 'd/five.yaml': '5' })],
  ])("after a kill at any step, a run that writes %s leaves that, and all of others' files", (_, next) => {
    const others = { 'a/mine.yaml': 'mine', 'b/mine.yaml': 'mine' };
    writeFiles(out, others);
    failAtEachStep(true, () => {
      writeOutputFolder(out, next);
      expect(contents(out)).toEqual({ ...present, ...Object.fromEntries(next), ...others });
      expect(fs.readdirSync(parent)).toEqual(['out']);
      writeOutputFolder(out, OLD);
    });
  });

  test('a kill at any step leaves a whole output, or in a checkout whole stages', () => {
    const inStage = (stage: string, tree: object) => Object.entries(tree).filter(([name]) => name.startsWith(stage));
    const stages = '.git/HEAD' in present ? ['a/', 'b/', 'c/'] : [''];
    failAtEachStep(true, () => {
      for (const stage of stages) {
        const places = [out, path.join(parent, '.out.cozy8s-previous'), path.join(out, '.cozy8s-previous')];
        const place = places.find((each) => fs.existsSync(path.join(each, stage)));
        const found = place ? inStage(stage, contents(place)).filter(([name]) => !name.startsWith('.')) : [];
        expect([inStage(stage, before), inStage(stage, after)]).toContainEqual(found);
      }
      writeOutputFolder(out, OLD);
    });
  });
});

test.each(['../x.yaml', '/x.yaml', 'a/../../x.yaml', 'a\\..\\..\\x.yaml', 'a/'])('the path %s is refused', (file) => {
  const parent = tempFolder();
  expect(() => writeOutputFolder(path.join(parent, 'out'), files({ [file]: '' }))).toThrow('outside the output folder');
  expect(fs.readdirSync(parent)).toEqual([]);
});

test('output that a kill left aside comes back, with the files of others in it', () => {
  const parent = tempFolder();
  const out = path.join(parent, 'out');
  writeOutputFolder(out, OLD);
  writeFiles(out, { 'README.md': 'mine' });
  fs.renameSync(out, path.join(parent, '.out.cozy8s-previous'));
  writeOutputFolder(out, NEW);
  expect(contents(out)).toEqual({ 'README.md': 'mine', ...Object.fromEntries(NEW) });
});

test('no name gives a file outside its folder, or one that another shares on any disk', () => {
  const names = [
    '../../etc/passwd',
    'a/b',
    'a-b',
    'A-B',
    'a:b',
    'a\\b',
    '..',
    'x'.repeat(253),
    `${'x'.repeat(252)}y`,
    'con',
    '名',
  ];
  const objects = ['one.example/v1', 'two.example/v1'].flatMap((apiVersion) =>
    names.map((name) => ({ apiVersion, kind: 'Role', metadata: { name } })),
  );
  const result = fileNames(objects);
  expect(new Set(result).size).toBe(objects.length);
  for (const name of result) expect(name).toMatch(/^[a-z0-9][a-z0-9._-]{0,240}\.yaml$/);
});
