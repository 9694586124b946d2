import { isKustomizationName } from '../../core/kustomize';
import { SelectionEdit } from './plan-edit';
import { BUNDLES_PATH, Selection, writtenList } from './selection';
import { PLATFORM_PACKAGE } from '../../catalog/conventions';
import { groupBy } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { formatPath, listAt, Path, sameJson, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { groupOf, Manifest, ObjectType } from '../../core/manifest';
import { editDocument, lineEndOf, withoutContent, YamlEdit } from '../../core/yaml-edit';
import { documentTexts, parseYaml } from '../../core/yaml-reader';
import { toYamlStream } from '../../core/yaml-writer';
import { isEncrypted } from '../../core/ciphertext';

/** A file's new text, and what changed in it, in words. */
export interface EditedFile {
  readonly text: string;
  readonly changes: readonly string[];
}

/**
 * The files that an edit changes.
 * @param texts every file of the input
 * @param homeOf the file for a new document
 */
export function applyEdit(
  edit: SelectionEdit,
  selection: Selection,
  texts: ReadonlyMap<string, string>,
  homeOf: (document: Manifest) => string,
): Map<string, EditedFile> {
  const dropped = new Set(edit.droppedDocuments);
  const additions = groupBy(edit.newDocuments, homeOf);
  const edited = new Map<string, EditedFile>();
  for (const file of new Set([...texts.keys(), ...additions.keys()])) {
    const original = texts.get(file) ?? '';
    const changes: string[] = [];
    const change = (part: string, yamlEdit: YamlEdit) => editDocument(part, yamlEdit) ?? refuse(file, yamlEdit.path);
    const parts = documentTexts(original).map((part) => {
      const values = valuesOf(part);
      const found = packagesIn(values[0]);
      let text = part;
      const platform = found.find(({ name }) => name === PLATFORM_PACKAGE);
      for (const { words, ...yamlEdit } of platform ? platformEdits(edit, selection) : []) {
        text = change(text, { ...yamlEdit, path: [...(platform?.path ?? []), ...yamlEdit.path] });
        for (const each of words) changes.push(each);
      }
      const leaving = found.filter(({ name }) => dropped.has(name));
      for (const { name } of leaving) changes.push(`- Package ${name}`);
      if (leaving.length === 0) return text;
      // Where lines end in a lone CR, the documents that follow are in the same part, and would go with it.
      if (values.length > 1) refuseLineEnds(file);
      if (leaving[0].path.length === 0) return withoutContent(text);
      return change(text, { path: ['items'], removeAt: leaving.map(({ path }) => Number(path[1])) });
    });
    const documents = additions.get(file) ?? [];
    for (const { metadata } of documents) changes.push(`+ Package ${metadata.name}`);
    if (changes.length === 0) continue;
    if (holdsCiphertext(original)) {
      const message = 'the file is encrypted with SOPS, and any edit would fail its integrity check';
      throw new DiagnosticError({ code: 'not-editable', file, message, next: 'Make the change with sops edit.' });
    }
    edited.set(file, { text: withDocuments(parts.join(''), documents, file), changes });
  }
  return edited;
}

/** Whether more YAML documents can follow those of a file. */
export function takesDocuments(file: string, text: string): boolean {
  return !/\.json$/i.test(file) && !isKustomizationName(file) && !holdsCiphertext(text);
}

function holdsCiphertext(text: string): boolean {
  return text.includes('sops') && valuesOf(text).some(isEncrypted);
}

function valuesOf(text: string): unknown[] {
  return parseYaml(text, '').documents.map((document) => document.value);
}

/** The Package that a document is, or those among its items. */
function packagesIn(value: unknown): { name: string; path: Path }[] {
  const list = value as ObjectType | undefined;
  const items = String(list?.kind).endsWith('List') ? listAt(value, ['items']) : undefined;
  return (items ?? [value]).flatMap((item, index) => {
    const implied = items && { apiVersion: list?.apiVersion, kind: list?.kind.slice(0, -4) };
    const type = { ...implied, ...(item as object) } as ObjectType;
    if (type.kind !== Kinds.Package.kind || groupOf(type) !== groupOf(Kinds.Package)) return [];
    return { name: String(valueAt(item, ['metadata', 'name'])), path: items ? ['items', index] : [] };
  });
}

function* platformEdits(edit: SelectionEdit, selection: Selection): Iterable<YamlEdit & { words: string[] }> {
  for (const list of ['enabledPackages', 'disabledPackages'] as const) {
    const path = [...BUNDLES_PATH, list];
    const written = writtenList(selection, list);
    const wanted = edit.lists[list] ?? written;
    const removeAt = [...written.keys()].filter((index) => !wanted.includes(written[index]));
    const append = wanted.filter((name) => !written.includes(name));
    if (removeAt.length > 0) yield { path, removeAt, words: removeAt.map((index) => `- ${list}: ${written[index]}`) };
    if (append.length > 0) yield { path, append, words: append.map((name) => `+ ${list}: ${name}`) };
  }
  const set = edit.gpuOperatorVariant;
  if (set)
    yield { path: [...BUNDLES_PATH, 'iaas', 'gpuOperatorVariant'], set, words: [`+ gpuOperatorVariant: ${set}`] };
}

function withDocuments(text: string, documents: readonly Manifest[], file: string): string {
  if (documents.length === 0) return text;
  const eol = lineEndOf(text);
  const ended = /(?:^|\n)$/.test(text) ? text : text + eol;
  if (ended !== text && !sameJson(valuesOf(text), valuesOf(ended))) {
    const message =
      'the file ends in a YAML block scalar with no final newline, so appending a document would change that value';
    throw new DiagnosticError({ code: 'not-editable', file, message, next: 'Name another file with --into.' });
  }
  return ended + toYamlStream(documents).replaceAll('\n', eol);
}

function refuse(file: string, path: Path): never {
  const message = `${formatPath(path)} cannot be edited without changing something else, for example because a YAML anchor shares the value`;
  throw new DiagnosticError({
    code: 'not-editable',
    file,
    message,
    next: 'Replace the alias or anchor with the value itself, or edit the file by hand.',
  });
}

function refuseLineEnds(file: string): never {
  const [message, next] = ['lines of the file end in a CR alone', 'Save it with LF or CRLF.'];
  throw new DiagnosticError({ code: 'not-editable', file, message, next });
}
