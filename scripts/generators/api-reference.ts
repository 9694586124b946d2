import * as path from 'node:path';
import * as ts from 'typescript';
import { GeneratedFile } from './generated-file';
import { sortedBy } from '../../src/core/collections';

const ROOT = path.join(__dirname, '../..');

const INTRODUCTION = [
  'This page lists each public type with its doc comments. A name with `?` is optional. Inherited members are listed under the base type.',
  '[Python](../python.md) has the same types, with members in snake case.',
].join('\n');

/** The API reference: a page for the library, one for each of its modules, and one for the test helpers. */
export function apiReference(): GeneratedFile[] {
  const entryPoints = { library: 'src/index.ts', testing: 'src/testing/index.ts' };
  const { config } = ts.readConfigFile(path.join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ROOT);
  const files = Object.values(entryPoints).map((file) => path.join(ROOT, file));
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const isModule = (symbol: ts.Symbol) => Boolean(resolve(symbol).flags & ts.SymbolFlags.Module);
  const exportsOf = (module: ts.Symbol) => checker.getExportsOfModule(resolve(module));
  const [library, testing] = files.map((file) =>
    exportsOf(checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol),
  );

  const pages = [
    { file: 'README.md', title: '`cdk8s-cozystack`', symbols: library.filter((each) => !isModule(each)) },
    ...library
      .filter(isModule)
      .map((each) => ({ file: `${each.name}.md`, title: `\`${each.name}\``, symbols: exportsOf(each) })),
    { file: 'testing.md', title: '`cdk8s-cozystack/testing`', symbols: testing },
  ].map((page) => ({ ...page, symbols: sortedBy(page.symbols.map(resolve), (each) => each.name) }));
  const pageOf = new Map(pages.flatMap((page) => page.symbols.map((symbol) => [symbol, page.file] as const)));
  const navigation = pages.map(({ file, title }) => `[${title}](${file})`).join(' · ');
  return pages.map(({ file, title, symbols }) => {
    const writer = new PageWriter(checker, (symbol) => {
      const page = pageOf.get(resolve(symbol));
      return page && `${page === file ? '' : page}#${symbol.name.toLowerCase()}`;
    });
    const classes = symbols.filter((each) => each.flags & ts.SymbolFlags.Class);
    const contents = classes.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', ');
    const sections = symbols.map((symbol) => writer.section(symbol));
    const text = [`# API reference: ${title}`, navigation, INTRODUCTION, contents, ...sections].join('\n\n');
    return { path: `docs/api/${file}`, text };
  });
}

type Member = ts.ClassElement | ts.TypeElement | ts.EnumMember;

class PageWriter {
  /** @param linkTo where a type is documented, if it is exported */
  constructor(
    private readonly checker: ts.TypeChecker,
    private readonly linkTo: (symbol: ts.Symbol) => string | undefined,
  ) {}

  public section(symbol: ts.Symbol): string {
    const [node] = symbol.declarations ?? [];
    const page = tagText(node, 'see');
    const heading = `## ${symbol.name}\n\n${prose(node)}${page ? ` See <${page}>.` : ''}`;
    if (ts.isTypeAliasDeclaration(node)) return `${heading}\n\n${this.typed('', node.type)}`;
    if (ts.isFunctionDeclaration(node)) return `${heading}\n\n${this.signature(symbol.name, node)}`;
    if (ts.isEnumDeclaration(node)) return `${heading}\n\n${node.members.map((each) => this.item(each)).join('\n')}`;
    if (!ts.isClassDeclaration(node) && !ts.isInterfaceDeclaration(node)) return heading;
    const { members, bases } = this.shapeOf(node);
    const listed = members.filter(isPublic).map((member) => this.item(member));
    return [heading, bases.length > 0 ? `Extends ${bases.join(', ')}.` : '', listed.join('\n')].join('\n\n');
  }

  /** Like jsii, this shows the members of a base that is not exported as the type's own. */
  private shapeOf(node: ts.ClassDeclaration | ts.InterfaceDeclaration): { members: Member[]; bases: string[] } {
    const shape = { members: [...node.members] as Member[], bases: [] as string[] };
    const extended = node.heritageClauses?.find((clause) => clause.token === ts.SyntaxKind.ExtendsKeyword);
    for (const { expression } of extended?.types ?? []) {
      const { symbol } = this.checker.getTypeAtLocation(expression);
      const [base] = symbol.declarations ?? [];
      const link = this.linkTo(symbol);
      if (link || base.getSourceFile().isDeclarationFile) {
        shape.bases.push(link ? `[${symbol.name}](${link})` : `\`${symbol.name}\``);
      } else {
        const inherited = this.shapeOf(base as ts.ClassDeclaration);
        shape.members.push(
          ...inherited.members.filter((each) => !ts.isConstructorDeclaration(each) && !overrides(each)),
        );
        shape.bases.push(...inherited.bases);
      }
    }
    return shape;
  }

  private item(member: Member): string {
    const isStatic = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Static;
    const optional = 'questionToken' in member && member.questionToken ? '?' : '';
    const name = `${isStatic ? 'static ' : ''}${member.name?.getText() ?? 'new'}${optional}`;
    const label =
      ts.isFunctionLike(member) && !ts.isGetAccessor(member)
        ? this.signature(name, member)
        : 'type' in member && member.type
          ? this.typed(`${name}: `, member.type as ts.Node)
          : `\`${name}\``;
    const value = tagText(member, 'default') ?? '';
    const advice = tagText(member, 'deprecated');
    const shown = value.startsWith('- ') ? value.slice(2) : value.includes(' - ') ? value : `\`${value}\``;
    return `- ${[label, prose(member), value && `Default: ${shown}.`, advice && `**Deprecated.** ${advice}`].filter(Boolean).join(' ')}`;
  }

  private signature(name: string, node: ts.SignatureDeclaration): string {
    const parameters = node.parameters.map(({ dotDotDotToken, name: parameter, questionToken, initializer, type }) => {
      const optional = questionToken || initializer ? '?' : '';
      return `${dotDotDotToken ? '...' : ''}${parameter.getText()}${optional}${type ? `: ${type.getText()}` : ''}`;
    });
    const text = `${name}(${parameters.join(', ')})${node.type ? `: ${node.type.getText()}` : ''}`;
    return this.code(text, [...node.parameters.map((each) => each.type), node.type].reverse());
  }

  private typed(label: string, type: ts.Node): string {
    return this.code(label + type.getText().replace(/^\|\s*/, ''), [type]);
  }

  /** Source as code, linked to the first of our types that these nodes name. */
  private code(text: string, types: readonly (ts.Node | undefined)[]): string {
    const firstLink = (node: ts.Node): string | undefined => {
      const symbol = ts.isTypeReferenceNode(node) ? this.checker.getSymbolAtLocation(node.typeName) : undefined;
      return (symbol && this.linkTo(symbol)) ?? ts.forEachChild(node, firstLink);
    };
    const link = types.map((type) => type && firstLink(type)).find(Boolean);
    return link ? `[\`${oneLine(text)}\`](${link})` : `\`${oneLine(text)}\``;
  }
}

function isPublic(member: Member): boolean {
  const hidden = ts.getCombinedModifierFlags(member) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !hidden && !member.name?.getText().startsWith('_') && !ts.isSetAccessor(member);
}

function overrides(member: Member): boolean {
  return Boolean(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Override);
}

function prose(node: ts.Node): string {
  const comment = ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc).at(-1)?.comment;
  return oneLine((ts.getTextOfJSDocComment(comment) ?? '').replace(/```[^]*?```/g, ''));
}

function tagText(node: ts.Node, name: string): string | undefined {
  const tag = ts.getJSDocTags(node).find(({ tagName }) => tagName.text === name);
  // TypeScript reads the scheme of an address after `@see` as the name of a symbol.
  const scheme = tag && ts.isJSDocSeeTag(tag) ? (tag.name?.getText() ?? '') : '';
  return tag && oneLine(scheme + (ts.getTextOfJSDocComment(tag.comment) ?? ''));
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
