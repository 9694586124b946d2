import { Command } from 'commander';
import { Exit } from '../../src/cli/io';
import { createProgram } from '../../src/cli/program';
import { CODES } from '../../src/core/codes';
import { Annotations } from '../../src/cozystack/annotations';
import { FIXED_STAGES } from '../../src/model/stages';
import * as testing from '../../src/testing';
import { formatLines } from './formats';

/** The parts of jsii's assembly that callers depend on. */
interface TypeReference {
  readonly primitive?: string;
  readonly fqn?: string;
  readonly collection?: { readonly kind: string; readonly elementtype: TypeReference };
  readonly union?: { readonly types: readonly TypeReference[] };
}

interface Member {
  readonly name?: string;
  readonly static?: boolean;
  readonly optional?: boolean;
  readonly variadic?: boolean;
  readonly type?: TypeReference;
  readonly parameters?: readonly Member[];
  readonly returns?: Member;
}

interface JsiiType {
  readonly fqn: string;
  readonly kind: 'class' | 'interface' | 'enum';
  readonly base?: string;
  readonly interfaces?: readonly string[];
  readonly initializer?: Member;
  readonly properties?: readonly Member[];
  readonly methods?: readonly Member[];
  readonly members?: readonly Member[];
}

/** Everything that a released program, script or stored file may rely on, one fact a line. */
export function currentSurface(assembly: { readonly types: Record<string, JsiiType> }): string[] {
  const silent = { write: () => {} };
  return [
    ...Object.entries(Exit).map(([meaning, code]) => `exit ${code}: ${meaning}`),
    ...FIXED_STAGES.map((name) => `stage ${name}`),
    ...Object.values(Annotations).map((key) => `annotation ${key}`),
    ...Object.entries(CODES)
      .map(([code, { severity, waivable }]) => `code ${code}: ${severity}${waivable ? ', waivable' : ''}`)
      .sort(),
    ...formatLines(),
    ...Object.keys(testing)
      .sort()
      .map((name) => `testing ${name}`),
    ...createProgram({ stdout: silent, stderr: silent, exitCode: 0 }).commands.flatMap(commandLines),
    ...Object.keys(assembly.types)
      .sort()
      .flatMap((fqn) => typeLines(assembly.types[fqn], assembly.types)),
  ];
}

function commandLines(command: Command): string[] {
  const owner = `command ${command.name()}`;
  const ofArguments = command.registeredArguments.flatMap((argument, index) => [
    `${owner} argument ${index + 1}${argument.variadic ? '...' : ''}`,
    ...(argument.required ? [`requires ${owner}: argument ${index + 1}`] : []),
  ]);
  const ofOptions = command.options.flatMap((option) => [
    ...[option.long, option.short].flatMap((flag) =>
      flag ? `${owner} ${flag}${option.required ? ' VALUE' : ''}` : [],
    ),
    ...(option.argChoices ?? []).map((choice) => `${owner} ${option.long} ${choice}`),
    ...(option.mandatory ? [`requires ${owner}: ${option.long}`] : []),
  ]);
  return [owner, ...command.aliases().map((alias) => `command ${alias}`), ...ofArguments, ...ofOptions];
}

const short = (fqn: string) => fqn.replace('cdk8s-cozystack.', '');

/** A union gives a line for each choice, so that adding one is no break. */
function choicesOf(type: TypeReference | undefined): string[] {
  if (type?.union) return type.union.types.flatMap(choicesOf);
  if (type?.collection)
    return choicesOf(type.collection.elementtype).map((element) => `${type.collection?.kind}<${element}>`);
  return [type?.primitive ?? short(type?.fqn ?? 'void')];
}

function requiredProps(type: JsiiType | undefined, types: Record<string, JsiiType>): Member[] {
  if (type?.kind !== 'interface') return [];
  const inherited = (type.interfaces ?? []).flatMap((fqn) => requiredProps(types[fqn], types));
  return [...inherited, ...(type.properties ?? []).filter((property) => !property.optional)];
}

function typeLines(type: JsiiType, types: Record<string, JsiiType>): string[] {
  const name = short(type.fqn);
  const owner = `${type.kind} ${name}`;
  const nameOf = (member: Member) => `${member.static ? 'static ' : ''}${name}.${member.name}`;
  const propertyLines = (property: Member) => [
    ...choicesOf(property.type).map((choice) => `${nameOf(property)}: ${choice}`),
    ...(type.kind === 'class' && !property.optional && !property.static ? [`${nameOf(property)} is always set`] : []),
  ];
  return [
    owner,
    ...[type.base ?? [], type.interfaces ?? []].flat().map((parent) => `${name} is ${short(parent)}`),
    ...requiredProps(type, types).map((property) => `requires ${owner}: ${property.name}`),
    ...(type.members ?? []).map(nameOf),
    ...(type.initializer ? callLines(`new ${name}()`, type.initializer) : []),
    ...(type.properties ?? []).flatMap(propertyLines),
    ...(type.methods ?? []).flatMap((method) => callLines(`${nameOf(method)}()`, method)),
  ];
}

function callLines(call: string, { parameters = [], returns }: Member): string[] {
  const ofParameters = parameters.flatMap((parameter, index) => [
    ...choicesOf(parameter.type).map((choice) => `${call} ${index + 1} ${parameter.name}: ${choice}`),
    ...(parameter.optional || parameter.variadic ? [] : [`requires ${call}: ${parameter.name}`]),
  ]);
  const ofResult = returns ? [`${call} returns ${choicesOf(returns.type).join(' | ')}`] : [];
  return [
    call,
    ...ofParameters,
    ...ofResult,
    ...(returns && !returns.optional ? [`${call} always returns a value`] : []),
  ];
}
