import * as path from 'node:path';
import { tempFolder } from './support/files';
import { choiceLines } from '../scripts/surface/choices';
import { breakingChanges } from '../scripts/surface/compare';
import { currentSurface } from '../scripts/surface/current';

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

describe("the record of jsii's assembly", () => {
  const member = (name: string, optional = false, primitive = 'string') => ({ name, optional, type: { primitive } });
  const [name, size] = [member('name'), member('size', true)];
  const recordOf = ({ properties = [name, size], parameters = [name, size], members = [name, size] }) =>
    currentSurface({
      types: {
        Props: { fqn: 'Props', kind: 'interface', properties },
        Thing: { fqn: 'Thing', kind: 'class', initializer: { parameters }, methods: [{ name: 'add', parameters }] },
        Mode: { fqn: 'Mode', kind: 'enum', members },
      },
    });

  test.each([
    [{ properties: [name, member('size')] }, ['new demand: requires interface Props: size']],
    [{ properties: [member('name', false, 'number'), size] }, ['gone: Props.name: string']],
    [{ parameters: [name] }, ['gone: new Thing() 2 size: string', 'gone: Thing.add() 2 size: string']],
    [
      { parameters: [name, member('size')] },
      ['new demand: requires new Thing(): size', 'new demand: requires Thing.add(): size'],
    ],
    [{ members: [name] }, ['gone: Mode.size']],
    [{ properties: [name, size, member('more', true)], parameters: [name, size, member('more', true)] }, []],
  ])('judges the change %#', (change, broken) => {
    expect(breakingChanges(recordOf({}), recordOf(change))).toEqual(broken);
  });
});

describe('the words that a prop takes', () => {
  const recordOf = (type: string, size = "'small' | 'large'") => {
    const folder = tempFolder({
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

describe('the record of an assembly', () => {
  const text = { primitive: 'string' };
  const recordOf = (interfaces: string[], optional: boolean) =>
    currentSurface({
      types: {
        Base: { fqn: 'Base', kind: 'interface', properties: [{ name: 'size', type: text }] },
        Props: { fqn: 'Props', kind: 'interface', interfaces },
        Db: {
          fqn: 'Db',
          kind: 'class',
          properties: [{ name: 'host', type: text, optional }],
          methods: [{ name: 'user', returns: { type: text, optional } }],
        },
      },
    });

  test('sees a required prop that is newly inherited', () => {
    expect(breakingChanges(recordOf([], false), recordOf(['Base'], false))).toEqual([
      'new demand: requires interface Props: size',
    ]);
  });

  test('sees an output that may now be missing', () => {
    expect(breakingChanges(recordOf([], false), recordOf([], true))).toEqual([
      'gone: Db.host is always set',
      'gone: Db.user() always returns a value',
    ]);
  });
});
