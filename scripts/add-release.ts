/** Makes a Cozystack release a built-in one, and reports what to review: `npm run add-release -- CHECKOUT`. */
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Command } from 'commander';
import { lt, valid } from 'semver';
import { writeCrdFiles } from './crd-files';
import { builtInReleases } from './generators/built-in-releases';
import { writeCatalog, writeEffects } from './release/data-files';
import { derivedReport, factsReport, formatReport, TO_DO, unmirroredCharts } from './release/report';
import { BUILT_IN_VERSIONS, builtInCatalog, builtInEffects } from '../src/catalog/built-in';
import { crdKinds } from '../src/catalog/crds';
import { KindEffects } from '../src/catalog/effects';
import { dataFilesOf, importCatalog, isCheckout } from '../src/catalog/importer/import-catalog';
import { messageOf } from '../src/core/diagnostic';
import { mapValues } from '../src/core/json';
import { withEffects } from '../src/manifests/import-effects';

const ROOT = path.join(__dirname, '..');

/** The Go code that `src/model` mirrors. No catalog shows a change in it. */
const MIRRORED_CODE = 'cmd/cozystack-operator internal/operator pkg/registry/apps';

interface Flags {
  readonly releaseVersion?: string;
  readonly mirrored?: boolean;
  readonly dryRun?: boolean;
  readonly checks: boolean;
  readonly shared: string;
}

async function addRelease(checkout: string, flags: Flags): Promise<void> {
  if (!isCheckout(checkout)) throw new Error(`${checkout} is not a checkout of Cozystack.`);
  const plain = importCatalog(checkout, { version: flags.releaseVersion });
  const { version } = plain;
  if (!valid(version) || !version.startsWith('v') || BUILT_IN_VERSIONS.includes(version))
    throw new Error(
      `${version} is not a new release. Name it with --release-version, or refresh it with import-catalog.`,
    );
  const previous = builtInCatalog(BUILT_IN_VERSIONS.filter((each) => lt(each, version)).at(-1) ?? BUILT_IN_VERSIONS[0]);
  const isBlocked = unmirroredCharts(plain).length > 0 && !flags.mirrored;
  const writes = !isBlocked && !flags.dryRun;
  const catalog = writes ? importCatalog(checkout, { version, mirrored: true }) : plain;
  const { kinds, warnings } = await withEffects(catalog.kinds, catalog.sources, checkout, {
    effects: writes,
    onProgress: (kind) => console.error(`Probed ${kind}`),
  });
  const report = factsReport(previous, { ...catalog, kinds });
  report[TO_DO].push(`Compare src/model with: git -C ${checkout} diff ${previous.version} HEAD -- ${MIRRORED_CODE}`);
  report[TO_DO].push("Compare src/catalog/importer/run-time-kinds.ts with the release's Cilium, KubeVirt and CDI.");
  const print = () => console.log(`Cozystack ${previous.version} to ${version}\n\n${formatReport(report)}`);
  if (!writes) {
    print();
    if (flags.dryRun) return;
    throw new Error('Nothing was written. Mirror the changed charts, and run this again with --mirrored.');
  }

  const failures = warnings.filter(({ code }) => code === 'effects-not-derived');
  if (failures.length > 0) throw new Error(failures.map(({ message }) => message).join('\n'));
  const effects = mapValues(kinds, (kind) => kind.effects as KindEffects);
  const packageCrds = await writeCrdFiles(checkout, catalog);
  writeEffects(version, effects);
  writeCatalog(catalog);
  // `generate` reads the catalogs through this list, and then writes it again with its layout.
  for (const { path: file, text } of builtInReleases()) writeFileSync(path.join(ROOT, file), text);
  const before = { effects: builtInEffects(previous.version) ?? {}, crdKinds: crdKinds(previous) };
  Object.assign(report, derivedReport(before, { effects, crdKinds: packageCrds?.kinds ?? {} }, kinds));

  const copies = path.join(flags.shared, 'cozystack');
  if (existsSync(copies)) {
    for (const entry of dataFilesOf(checkout))
      cpSync(path.join(checkout, entry), path.join(copies, version, entry), { recursive: true, dereference: true });
  } else {
    report[TO_DO].push(`There is no ${copies}, so .ci/run will not import this release again.`);
  }
  for (const task of ['generate', ...(flags.checks ? ['compile', 'record-api', 'test:upstream'] : [])]) {
    const env = { ...process.env, COZYSTACK_CHECKOUT: path.resolve(checkout) };
    if (spawnSync('npm', ['run', task], { cwd: ROOT, env, stdio: ['ignore', 2, 2] }).status === 0) continue;
    report[TO_DO].push(`Mend what fails in: COZYSTACK_CHECKOUT=${checkout} npm run ${task}`);
    process.exitCode = 1;
  }
  report[TO_DO].push(`Name ${version} in README.md and at the top of docs/catalogs.md, and run .ci/run.`);
  print();
}

new Command('add-release')
  .argument('<checkout>', "a checkout of the release's tag")
  .option('--release-version <version>', "the release's version (default: the tag of its operator's image)")
  .option('--mirrored', 'say that the model now mirrors the changed platform and installer charts')
  .option('--dry-run', 'only report what needs no Helm')
  .option('--no-checks', 'do not compile, record the API or run test:upstream')
  .option('--shared <dir>', "where .ci/run finds upstream's data files", path.join(ROOT, '../shared'))
  .action(addRelease)
  .parseAsync()
  .catch((error) => {
    console.error(messageOf(error));
    process.exitCode = 1;
  });
