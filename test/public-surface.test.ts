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
