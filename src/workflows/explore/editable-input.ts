import { existsSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { errorsOf, OpenInput, openInput } from './open-input';
import { Diagnostic, DiagnosticError, severityOf } from '../../core/diagnostic';
import { Kinds } from '../../core/kinds';
import { isKustomizationName } from '../../core/kustomize';
import { isType, Manifest } from '../../core/manifest';
import { replaceFiles } from '../../core/replace-files';
import { readText } from '../../core/text-file';
import { WriteLock } from '../../core/write-lock';
import { isManifestFile, parseManifests, readInput, SourcedManifest } from '../../manifests/read';
import { applyEdit, EditedFile, takesDocuments } from '../../manifests/selection/apply-edit';
import { EditPlan } from '../../manifests/selection/plan-edit';
import { BUNDLES_PATH, Selection } from '../../manifests/selection/selection';
import { versionOf } from '../../model/view-cluster';
import { chosenVariant } from '../../cozystack/packages';
import { fleetIn, InputOptions } from '../input';

const BYTE_ORDER_MARK = '\ufeff';

/** The options that `add` and `del` share. */
export interface EditOptions extends InputOptions {
  /** Checks the edit, and writes nothing. */
  readonly dryRun?: boolean;
}

/** An edit of the input's files that has been checked. */
export interface CheckedEdit {
  readonly files: ReadonlyMap<string, EditedFile>;
  /** The errors that were there before and still are, and the warnings that are new. */
  readonly diagnostics: readonly Diagnostic[];
}

/** The files that `add` and `del` work on. */
export class EditableInput {
  public readonly selection: Selection;

  private readonly texts = new Map<string, string>();
  private readonly verdicts = new Map<string, boolean>();
  private readonly sources: ReadonlyMap<string, SourcedManifest>;
  private readonly before: OpenInput;

  constructor(
    private readonly paths: readonly string[],
    private readonly options: EditOptions,
  ) {
    if (fleetIn(paths))
      refuse(
        'a fleet cannot be edited: its clusters share their files',
        'Edit it by hand, or give -f the files of one cluster.',
      );
    const input = readInput(paths, { textOf: (file) => this.texts.set(file, readText(file)).get(file) as string });
    if (versionOf(input.objects.map(({ manifest }) => manifest))) {
      const message = 'the input is the output of synth, and the next synth would undo the edit';
      throw new DiagnosticError({ code: 'not-editable', message, next: 'Give -f the files that it was made from.' });
    }
    this.before = openInput(input, options);
    this.selection = this.before.selection;
    const sources = input.objects.filter(({ manifest }) => isType(manifest, Kinds.PackageSource));
    this.sources = new Map(sources.map((each) => [each.manifest.metadata.name, each]));
    // Until these are mended nobody can say what the platform installs.
    const decides = ({ path: at = [], code }: Diagnostic) =>
      code === 'unknown-variant' || BUNDLES_PATH.every((step, index) => (at[index] ?? step) === step);
    const findings = this.selection.platform?.plan.settings.findings ?? [];
    const blocking = findings.filter(decides).map((each) => ({ ...each, ...this.locateInPlatform(each) }));
    if (blocking.length > 0) throw new DiagnosticError(blocking);
  }

  /** Makes an edit in memory, and throws unless the result installs what was planned and has no new error. */
  public check({ edit, packages }: EditPlan, into?: string): CheckedEdit {
    const target = into === undefined ? undefined : this.namedHome(into);
    const files = applyEdit(edit, this.selection, this.texts, (document) => target ?? this.homeOf(document));
    const textOf = (file: string) => files.get(file)?.text ?? this.texts.get(file) ?? readText(file);
    const input = readInput(this.paths, { textOf });
    for (const [file, { text }] of files) if (!this.texts.has(file)) parseManifests(text, file, input);
    if (input.objects.length === 0) refuse('the edit would leave no object in the input', 'Delete the file instead.');
    const after = openInput(input, this.options);

    const keyOf = (each: Diagnostic) => `${each.code} ${each.about ?? each.message}`;
    const known = new Set(this.before.diagnostics.map(keyOf));
    const isNew = (each: Diagnostic) => !known.has(keyOf(each));
    const errors = errorsOf(after.diagnostics);
    const caused = errors.filter(isNew).map((each) => this.withoutEditedLine(each, files));
    if (caused.length > 0)
      refuse(
        'the edit would cause the other errors in this report',
        'Nothing was changed. Fix the cause of those errors first.',
        caused,
      );

    const expected = variantsIn(this.selection);
    for (const { name, variant } of packages) {
      if (variant === undefined) expected.delete(name);
      else expected.set(name, variant);
    }
    const actual = variantsIn(after.selection);
    const astray = [...expected.keys(), ...actual.keys()].find((name) => expected.get(name) !== actual.get(name));
    if (astray)
      refuse(
        `the edit would not have the intended effect on the package ${astray}`,
        'Nothing was changed. Edit the input by hand.',
      );

    const isNews = (each: Diagnostic) => severityOf(each) === 'warning' && each.code !== 'packages-stay-installed';
    return { files, diagnostics: [...after.diagnostics.filter(isNew).filter(isNews), ...errors] };
  }

  /** Writes a checked edit, unless this is a dry run. */
  public save({ files }: CheckedEdit): void {
    if (this.options.dryRun) return;
    WriteLock.holdFiles([...files.keys()], () =>
      replaceFiles(new Map(Array.from(files, ([file, { text }]) => [file, this.asSaved(file, text)]))),
    );
  }

  private asSaved(file: string, text: string): string {
    const exists = existsSync(file);
    // The question that `del` asks leaves time for another edit.
    if ((exists ? readText(file) : undefined) !== this.texts.get(file))
      refuse(
        `${file} was changed by another program while this command ran`,
        'Nothing was changed. Run the command again.',
      );
    return exists && readFileSync(file, 'utf8').startsWith(BYTE_ORDER_MARK)
      ? text.replace(/^\ufeff?/, BYTE_ORDER_MARK)
      : text;
  }

  /** The edited text is not saved, so its line numbers would point at nothing. */
  private withoutEditedLine(diagnostic: Diagnostic, files: CheckedEdit['files']): Diagnostic {
    return files.has(diagnostic.file ?? '') ? { ...diagnostic, line: undefined } : diagnostic;
  }

  private locateInPlatform({ path: at = [] }: Diagnostic) {
    return this.selection.platform?.source.locate(at);
  }

  private homeOf({ metadata }: Manifest): string {
    const { platform, documents } = this.selection;
    const [firstPackage] = documents.values();
    const neighbours = [this.sources.get(metadata.name), platform?.source, firstPackage];
    const fileOf = (neighbour?: SourcedManifest) => neighbour?.locate([]).file ?? [];
    const home = [...neighbours.flatMap(fileOf), ...this.texts.keys()].find((file) => this.takesDocuments(file));
    return (
      home ??
      refuse(`the input has no plain YAML file to hold the Package ${metadata.name}`, 'Name a new file with --into.')
    );
  }

  private takesDocuments(file: string): boolean {
    if (!this.verdicts.has(file)) this.verdicts.set(file, takesDocuments(file, this.texts.get(file) ?? ''));
    return this.verdicts.get(file) as boolean;
  }

  private namedHome(into: string): string {
    const known = [...this.texts.keys()].find((file) => path.resolve(file) === path.resolve(into));
    const isBelow = (folder: string) => {
      const steps = path.relative(folder, into).split(path.sep);
      return (
        steps.every((step) => !step.startsWith('.') && step !== 'node_modules') && isManifestFile(path.basename(into))
      );
    };
    if (!known && (existsSync(into) || !this.paths.some(isBelow)))
      refuse(
        `${into} would not be read with the input`,
        "Give --into a file of the input, or a new .yaml file in one of the input's folders.",
      );
    const index = [...this.texts.keys()].find((file) => isKustomizationName(file) && isBelow(path.dirname(file)));
    if (!known && index) refuse(`${index} does not list ${into}`, 'Create the file and list it there, then run again.');
    if (!this.takesDocuments(known ?? into)) refuse(`${into} is not plain YAML`, 'Give --into a plain YAML file.');
    return known ?? into;
  }
}

function variantsIn({ cluster }: Selection): Map<string, string> {
  return new Map(Array.from(cluster.packages, ([name, object]) => [name, chosenVariant(object)]));
}

function refuse(message: string, next: string, causes: readonly Diagnostic[] = []): never {
  throw new DiagnosticError(causes, { code: 'not-editable', message, next });
}
