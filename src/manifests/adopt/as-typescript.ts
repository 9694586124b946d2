import { AdoptedFile } from './adopted-files';
import { Adoption } from './adoption';
import { installerObject } from './as-yaml';
import { findBuiltInCatalog } from '../../catalog/built-in';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { PlatformVariant } from '../../constructs/platform-props';
import { groupBy, sortedBy } from '../../core/collections';
import { compact, JsonMap, mapAt, sameJson, unlessEmpty, valueAt, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { idOf, isType, Manifest } from '../../core/manifest';
import { Application, applicationOf, isRootTenant, TENANT_KIND } from '../../cozystack/applications';
import { chosenVariant, PackageManifest } from '../../cozystack/packages';
import { planPlatform, PlatformRequest } from '../../cozystack/platform/plan';
import { PLATFORM, VALUES_PATH } from '../../cozystack/platform/settings';
import { tenantNamespace } from '../../cozystack/tenants';
import { waiversOf } from '../../model/waivers';

const LONGEST_LINE = 80;
const CDK8S_NAMES = ['ApiObject', 'Chart', 'JsonPatch'];

/** Code that stands in a literal as it is. Everything else in a literal is data. */
class Expression {
  constructor(public readonly code: string) {}
}

/**
 * An adoption as a cdk8s app.
 * @param release a built-in release, or the path of a catalog
 */
export function asTypeScript(adoption: Adoption, release: string): AdoptedFile[] {
  const { objects } = adoption;
  const imported = new Set<string>();
  const use = (name: string) => (imported.add(name), name);
  const catalog = `${use('Catalog')}.${findBuiltInCatalog(release) ? 'builtIn' : 'fromFile'}(${literal(release)})`;
  const platform = objects.find((object) => idOf(object) === idOf(PLATFORM)) as PackageManifest | undefined;
  const applications = objects
    .flatMap((object) => applicationOf(object) ?? [])
    .filter((each) => each.form === 'api-object');
  const packages = objects.filter((object) => object !== platform && isType(object, Kinds.Package));
  const typed = new Set([platform, ...packages, ...applications.map((application) => application.manifest)]);
  const plan = platform && planOf(platform, adoption);
  const isPlatforms = (object: Manifest) => Boolean(plan?.packages.has(object.metadata.name));

  const sections = [
    [`const app = new ${use('StagedApp')}();`, `const chart = new ${use('Chart')}(app, 'cluster');`],
    platform ? platformCode(platform, adoption, catalog, packages.some(isPlatforms), use) : [`${catalog}.useIn(app);`],
    packages.flatMap((object) => {
      const { name } = object.metadata;
      if (!platform || !isPlatforms(object))
        return `new ${use('Package')}(chart, ${literal(`Package ${name}`)}, ${literal({ name, ...optionsOf(object) })});`;
      // addPackage() also installs what a package needs, where the cluster does without or has a Package of its own.
      const asked = planOf(platform, adoption, new Map([[name, (object as PackageManifest).spec ?? {}]]));
      return asked.packages.size === plan?.packages.size && sameJson(asked.objects, plan.objects)
        ? `platform.addPackage(${literal(name)}, ${literal(optionsOf(object))});`
        : patchCode(object, plan?.packages.get(name)?.variant, use);
    }),
    objects.filter((object) => !typed.has(object)).map((object) => objectCode(object, use)),
    ...tenantSections(applications, use),
    ['app.synth();'],
  ];
  const importLine = (from: string, isFromThere: (name: string) => boolean) =>
    `import { ${[...imported].filter(isFromThere).sort().join(', ')} } from '${from}';`;
  const imports = [
    importLine('cdk8s', (name) => CDK8S_NAMES.includes(name)),
    importLine('cdk8s-cozystack', (name) => !CDK8S_NAMES.includes(name)),
  ];
  const text = [imports, ...sections].flatMap((lines) => unlessEmpty(lines)?.join('\n') ?? []).join('\n\n');
  return [{ name: 'main.ts', text: `${text}\n`, objects: [...objects, installerObject(adoption)] }];
}

type Use = (name: string) => string;

function planOf(platform: PackageManifest, { catalog, installer }: Adoption, packages?: PlatformRequest['packages']) {
  const values = valueAt(platform, VALUES_PATH) ?? {};
  return planPlatform({ catalog, installer, values, packages, variant: chosenVariant(platform), mode: 'managed' });
}

function optionsOf({ metadata: { labels, annotations }, spec }: Manifest): JsonMap {
  return { labels, annotations, ...(spec as JsonMap) };
}

/** Changes a package of the platform, and no other. */
function patchCode(object: Manifest, plannedVariant: string | undefined, use: Use): string[] {
  const found = `platform.findPackage(${literal(object.metadata.name)})`;
  const patches = Object.entries(mapAt(object, ['spec']))
    .filter(([key, value]) => key !== 'variant' || value !== plannedVariant)
    .map(([key, value]) => `${use('JsonPatch')}.add(${literal(`/spec/${key}`)}, ${literal(value)})`);
  return [`${found}.apiObject.addJsonPatch(${patches.join(', ')});`, ...metadataCode(found, object)];
}

function metadataCode(construct: string, { metadata }: Manifest): string[] {
  const added = (method: string, map: JsonMap = {}) =>
    Object.entries(map).map(([key, value]) => `${construct}.metadata.${method}(${literal(key)}, ${literal(value)});`);
  return [...added('addLabel', metadata.labels), ...added('addAnnotation', metadata.annotations)];
}

function platformCode(
  platform: PackageManifest,
  { installer }: Adoption,
  catalog: string,
  isUsed: boolean,
  use: Use,
): string[] {
  const variant = chosenVariant(platform);
  const member = Object.entries(PlatformVariant).find(([, value]) => value === variant)?.[0];
  const variants = use('PlatformVariant');
  const props = literal({
    variant: new Expression(member ? `${variants}.${member}` : `${literal(variant)} as ${variants}`),
    mode: new Expression(`${use('PlatformMode')}.MANAGED`),
    catalog: new Expression(catalog),
    installer: unlessEmpty(installer) && { values: installer },
    values: unlessEmpty(mapAt(platform, VALUES_PATH)),
  });
  const more = [
    ...metadataCode(`platform.findObject('Package', ${literal(platform.metadata.name)})`, platform),
    ...waiversOf(platform).map(
      ({ code, reason }) => `${use('Checks')}.waive(platform, ${literal(code)}, ${literal(reason)});`,
    ),
  ];
  const binding = isUsed || more.length > 0 ? 'const platform = ' : '';
  return [`${binding}new ${use('Platform')}(chart, 'Cozystack', ${props});`, ...more];
}

function objectCode(object: Manifest, use: Use): string {
  const { spec, ...envelope } = object;
  const create = (props: unknown) =>
    `new ${use('ApiObject')}(chart, ${literal(constructId(object))}, ${literal(props)})`;
  // cdk8s drops nulls from an object's props and stumbles over two keys. A patch carries them whole.
  let isFragile = false;
  visit(spec, (value, path) => {
    isFragile ||= value === null || ['constructor', '__proto__'].includes(String(path.at(-1)));
  });
  return isFragile
    ? `${create(envelope)}.addJsonPatch(${use('JsonPatch')}.add('/spec', ${literal(spec)}));`
    : `${create(object)};`;
}

/** One section for each namespace, after that of the namespace in which its tenant is declared. */
function tenantSections(applications: readonly Application[], use: Use): string[][] {
  const byNamespace = groupBy(applications, (application) => application.namespace);
  const variables = new Map<string, string>();
  const taken = new Set<string>();
  const declaration = (application: Application) => {
    const { kind, name, namespace, manifest } = application;
    const scope = variables.get(namespace);
    const isTenant = kind === TENANT_KIND;
    const props = literal({
      kind: isTenant ? undefined : kind,
      name,
      [isTenant ? 'parent' : 'tenant']: scope || isRootTenant(application) ? undefined : namespace,
      labels: manifest.metadata.labels,
      annotations: manifest.metadata.annotations,
      values: unlessEmpty(application.values as JsonMap),
    });
    const id = literal(scope ? `${kind} ${name}` : constructId(manifest));
    const code = `new ${use(isTenant ? 'Tenant' : 'Application')}(${scope ?? 'chart'}, ${id}, ${props});`;
    const owned = isRootTenant(application) ? ROOT_NAMESPACE : tenantNamespace(namespace, name);
    const inhabitants = (byNamespace.get(owned) ?? []).filter((each) => each !== application);
    if (!isTenant || inhabitants.length === 0) return code;
    let variable = `tenant${owned
      .split(/[^a-z0-9]+/)
      .slice(1)
      .map(capitalized)
      .join('')}`;
    while (taken.has(variable)) variable += '_';
    taken.add(variable);
    variables.set(owned, variable);
    return `const ${variable} = ${code}`;
  };
  // A tenant's namespace begins with its parent's, except below the root.
  const namespaces = sortedBy(byNamespace.keys(), (namespace) => (namespace === ROOT_NAMESPACE ? '' : namespace));
  const rank = (each: Application) => (isRootTenant(each) ? '0' : each.kind === TENANT_KIND ? '2' : '1');
  return namespaces.map((namespace) =>
    sortedBy(byNamespace.get(namespace) ?? [], (each) => `${rank(each)}${each.kind} ${each.name}`).map(declaration),
  );
}

function capitalized(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

function constructId({ kind, metadata }: Manifest): string {
  return [kind, metadata.namespace, metadata.name].filter(Boolean).join(' ');
}

/** A JSON value as a TypeScript literal that means the same, whatever text it holds. */
function literal(value: unknown, indent = ''): string {
  if (value instanceof Expression) return value.code;
  if (typeof value === 'string') {
    const escaped = JSON.stringify(value).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'");
    // Line separators and direction marks would show a reader other code than the compiler sees.
    const unit = (raw: string) => `\\u${raw.charCodeAt(0).toString(16).padStart(4, '0')}`;
    return `'${escaped.replace(/[\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff]/g, unit)}'`;
  }
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const items = Array.isArray(value)
    ? value.map((item) => literal(item, inner))
    : Object.entries(compact(value)).map(([key, item]) => `${propertyName(key)}: ${literal(item, inner)}`);
  const [open, close, pad] = Array.isArray(value) ? ['[', ']', ''] : ['{', '}', items.length > 0 ? ' ' : ''];
  const line = `${open}${pad}${items.join(', ')}${pad}${close}`;
  if (indent.length + line.length <= LONGEST_LINE && !line.includes('\n')) return line;
  return `${open}\n${items.map((item) => `${inner}${item},\n`).join('')}${indent}${close}`;
}

function propertyName(key: string): string {
  // Unless it is computed, this key sets the object's prototype.
  if (key === '__proto__') return `[${literal(key)}]`;
  return /^[A-Za-z_$][\w$]*$/.test(key) ? key : literal(key);
}
