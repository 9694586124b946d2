import * as ts from 'typescript';

/**
 * The words that a prop such as `'Skip' | 'Create'` takes. jsii calls all of them `string`, so they come from the source.
 * @param entry the file that exports the API
 */
export function choiceLines(entry: string): string[] {
  const program = ts.createProgram([entry], { strict: true, module: ts.ModuleKind.Node16, types: [] });
  const checker = program.getTypeChecker();

  const propertyLines = (name: string, declared: ts.Type): string[] => {
    const element = declared.getNumberIndexType() ?? declared.getStringIndexType();
    const isCollection = element && declared.flags & ts.TypeFlags.Object;
    const type = isCollection ? element : declared;
    const words = (type.isUnion() ? type.types : [type]).filter(
      (each): each is ts.StringLiteralType => each.isStringLiteral() && !(each.flags & ts.TypeFlags.EnumLiteral),
    );
    if (words.length === 0) return [];
    // Many props share a named union, whose words are listed once.
    const list = type.aliasSymbol?.name;
    const seenByJsii = isCollection ? `${checker.isArrayType(declared) ? 'array' : 'map'}<string>` : 'string';
    return [
      `requires ${name}: ${seenByJsii}: one of its choices`,
      ...(list ? [`choice ${name}: any ${list}`] : []),
      ...words.map((word) => `choice ${list ?? name}: ${JSON.stringify(word.value)}`),
    ];
  };

  const moduleLines = (module: ts.Symbol, prefix: string): string[] =>
    checker.getExportsOfModule(module).flatMap((exported) => {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      if (symbol.flags & ts.SymbolFlags.ValueModule) return moduleLines(symbol, `${prefix}${exported.name}.`);
      const members = (symbol.declarations ?? []).filter(ts.isInterfaceDeclaration).flatMap((each) => each.members);
      return members
        .filter(ts.isPropertySignature)
        .flatMap(({ name, type }) =>
          type ? propertyLines(`${prefix}${exported.name}.${name.getText()}`, checker.getTypeFromTypeNode(type)) : [],
        );
    });

  const module = checker.getSymbolAtLocation(program.getSourceFile(entry) as ts.SourceFile) as ts.Symbol;
  return [...new Set(moduleLines(module, ''))].sort();
}
