import * as path from 'node:path';
import { tempFolder, writeFiles } from './support/files';
import { choiceLines } from '../scripts/surface/choices';
import { breakingChanges } from '../scripts/surface/compare';

const RECORDED = [
  'type Props',
  'Props.name: string',
  'requires type Props: name',
  'command synth',
  'command synth --stdout',
];

test.each([
  ['a flag that goes', RECORDED.slice(0, -1), ['gone: command synth --stdout']],
  ['a prop whose type changes', RECORDED.map((line) => line.replace('string', 'number')), ['gone: Props.name: string']],
  [
    'a new required prop',
    [...RECORDED, 'Props.size: string', 'requires type Props: size'],
    ['new demand: requires type Props: size'],
  ],
  ['a new optional prop', [...RECORDED, 'Props.size: string'], []],
  ['a required prop that becomes optional', RECORDED.filter((line) => !line.startsWith('requires')), []],
  ['a new type with a required prop', [...RECORDED, 'type Other', 'requires type Other: name'], []],
])('the record judges %s', (_, current, broken) => {
  expect(breakingChanges(RECORDED, current)).toEqual(broken);
});

describe('the words that a prop takes', () => {
  const recordOf = (type: string, size = "'small' | 'large'") => {
    const folder = tempFolder();
    writeFiles(folder, {
      'index.ts': "export * as apps from './apps';",
      'apps.ts': `export type Size = ${size}; export interface Props { readonly mode?: ${type}; readonly sizes: Size[] }`,
    });
    return ['apps.Props.mode: string', ...choiceLines(path.join(folder, 'index.ts'))];
  };
  const released = recordOf("'a' | 'b'");

  test('may grow', () => {
    expect(breakingChanges(released, recordOf("'a' | 'b' | 'c'"))).toEqual([]);
  });

  test('may not shrink, where they are written out or named', () => {
    expect(breakingChanges(released, recordOf("'a'", "'small' | 'huge'"))).toEqual([
      'gone: choice Size: "large"',
      'gone: choice apps.Props.mode: "b"',
    ]);
  });

  test('may not take the place of any text', () => {
    expect(breakingChanges(recordOf('string'), released)).toEqual([
      'new demand: requires apps.Props.mode: string: one of its choices',
    ]);
  });
});
