import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { AppState } from './private/app-state';
import { resolveLazy, resolveLazyAt, snapshot, withoutLazy } from './private/layers';
import { Catalog } from './catalog';
import { ManifestObject } from './private/manifest-object';
import { Package, PackageOptions } from './package';
import { PlatformPackage } from './private/platform-package';
import { PlatformMode, PlatformProps, PlatformVariant } from './platform-props';
import { resolveData } from './private/resolve-data';
import { misuse, nameOf, requirePlain, sourceReference } from './private/props';
import { Tenant } from './tenant';
import { builtInCatalog } from '../catalog/built-in';
import { PACKAGES_SOURCE, SYSTEM_NAMESPACE } from '../catalog/conventions';
import { Finding } from '../core/diagnostic';
import { compact, isMap, nest, own, unlessEmpty, valueAt } from '../core/json';
import { idOf, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { didYouMean } from '../core/suggest';
import { chartRefusal } from '../cozystack/platform/bundles';
import { isMigrationJob, OPERATOR } from '../cozystack/platform/operator-objects';
import { PackageRequest, planPlatform, PlatformPlan, PlatformRequest } from '../cozystack/platform/plan';
import { PLATFORM } from '../cozystack/platform/settings';

type Settings = Omit<PlatformProps, 'variant' | 'mode' | 'catalog' | 'rootTenant'>;
type Input = Pick<PlatformRequest, 'values' | 'installer' | 'clusterCa'>;

const HOST = ['publishing', 'host'];

/**
 * A whole Cozystack installation: the operator and the platform's packages.
 *
 * In expanded mode, the output has every PackageSource and Package. In managed mode, it has the one Package
 * `cozystack.cozystack-platform`, whose chart creates the others on the cluster.
 * @see https://cozystack.io/docs/v1.6/operations/configuration/platform-package/
 */
export class Platform extends Construct {
  /** The platform's variant, such as `isp-full`, which decides the bundles that are installed. */
  public readonly variant: PlatformVariant;

  /** Whether this library (expanded) or Cozystack's platform chart (managed) writes the platform's Packages. */
  public readonly mode: PlatformMode;

  /** The catalog of the Cozystack release that the platform installs. */
  public readonly catalog: Catalog;

  /** The root tenant, `tenant-root`. All other tenants are nested under it. */
  public readonly rootTenant: Tenant;

  private readonly settings: Settings;
  private readonly variants = new Map<string, string>();
  private readonly requests = new Map<string, PackageRequest>();
  private readonly objects = new Map<string, ManifestObject>();
  private readonly installed = new Map<string, PlatformPackage>();
  private readonly packageScope: Construct;
  private plan: PlatformPlan;
  private manifests = new Map<string, Manifest>();

  constructor(scope: Construct, id: string, props: PlatformProps) {
    super(scope, id);
    const {
      variant,
      mode = PlatformMode.EXPANDED,
      catalog = Catalog._of(AppState.of(scope).catalog ?? builtInCatalog()),
      rootTenant,
      ...rest
    } = props;
    requirePlain(this, props, 'variant', 'mode');
    if (!isMap(rootTenant)) requirePlain(this, props, 'rootTenant');
    if (!Object.values(PlatformMode).includes(mode)) {
      throw misuse(this, {
        code: 'invalid-value',
        message: `the platform has the mode ${mode}`,
        next: 'Use expanded or managed.',
      });
    }
    this.variant = variant;
    this.mode = mode;
    this.catalog = catalog;
    this.settings = snapshot(rest);

    this.plan = this.planEarly();
    for (const [key, object] of this.manifests) {
      const produce = () => this.manifests.get(key) ?? object;
      this.objects.set(key, new ManifestObject(this, key, object, produce, isMigrationJob(object)));
    }
    this.packageScope = new Construct(this, 'Packages');
    this.syncPackages();
    AppState.of(this).platforms.push({
      construct: this,
      catalog: catalog._data,
      refresh: () => this.refresh(),
      host: () => this.host(),
    });
    this.rootTenant = Tenant._root(this, rootTenant);
  }

  /** Every package that the platform installs, sorted by name. */
  public get packages(): Package[] {
    return [...this.installed.keys()].sort().map((name) => this.findPackage(name));
  }

  /** The Deployment of Cozystack's operator, for JSON patches. */
  public get operator(): ApiObject {
    return this.findObject(OPERATOR.kind, OPERATOR.metadata.name);
  }

  /** Returns a package of the platform, so that you can change its settings. Throws if the package is not installed. */
  public findPackage(name: string): Package {
    const found = this.tryFindPackage(name);
    if (found) return found;
    const next = own(this.catalog._data.sources, name)
      ? 'Install it with addPackage().'
      : didYouMean(name, this.installed.keys());
    throw misuse(this, { code: 'unknown-package', message: `the platform does not install ${name}`, next });
  }

  /** Returns a package of the platform, or `undefined` if the package is not installed. */
  public tryFindPackage(name: string): Package | undefined {
    const found = this.installed.get(name);
    if (found) found.isHeld = true;
    return found;
  }

  /**
   * Installs one of Cozystack's packages, such as `Packages.HAMI`, with all its dependencies.
   *
   * Each package gets the variant and the values that its bundle would give it. If the package is already installed,
   * `options` is merged into its settings.
   */
  public addPackage(name: string, options: PackageOptions = {}): Package {
    if (!own(this.catalog._data.sources, name)) {
      const next = didYouMean(
        name,
        this.catalog.packages,
        'For a package of your own, declare a PackageSource and a Package.',
      );
      throw misuse(this, {
        code: 'unknown-package',
        message: `Cozystack ${this.catalog.version} has no package ${name}`,
        next,
      });
    }
    requirePlain(this, options, 'variant', 'ignoreDependencies');
    const earlier = this.requests.get(name);
    const ignored = (options.ignoreDependencies ?? []).map((dependency) => nameOf(dependency));
    this.requests.set(name, {
      variant: options.variant ?? earlier?.variant,
      ignoreDependencies: [...(earlier?.ignoreDependencies ?? []), ...ignored],
    });
    this.plan = this.planEarly();
    this.syncPackages();
    this._mergePackage(name, options);
    return this.findPackage(name);
  }

  /**
   * Returns an object of the platform that is not a Package, so that you can add a JSON patch to it.
   * @param kind such as `OCIRepository`
   * @param name such as `cozystack-packages`. The migration Job is `cozystack-migration`.
   */
  public findObject(kind: string, name: string): ApiObject {
    const found = this.objects.get(`${kind}-${name}`);
    if (found) return found;
    const next = didYouMean(`${kind}-${name}`, this.objects.keys(), 'Check the kind and the name.');
    throw misuse(this, { code: 'invalid-name', message: `the platform has no ${kind} ${name}`, next });
  }

  /**
   * Lays options over a package that the platform installs.
   * @internal
   */
  public _mergePackage(name: string, options: PackageOptions): void {
    const construct = this.installed.get(name);
    const { variant } = options;
    // The values that the platform passes depend on the variant. In managed mode the chart has the last word.
    if (
      construct &&
      variant &&
      this.mode === PlatformMode.EXPANDED &&
      variant !== this.plan.packages.get(name)?.variant
    ) {
      this.variants.set(name, variant);
      this.plan = this.planEarly();
    }
    construct?.merge(options);
  }

  /** Plans from what is known before synthesis, when lazy values may not be ready. */
  private planEarly(): PlatformPlan {
    return this.replan(inputOf(withoutLazy(this.settings)));
  }

  /** Produces no other lazy setting, since that one may be waiting for a tenant's host. */
  private host(): string {
    const given = resolveLazyAt(this.settings, ['values', ...HOST]) ?? resolveLazyAt(this.settings, HOST);
    const host = valueAt(resolveData({ values: nest(HOST, given) }, this.operator), ['values', ...HOST]);
    return String(host ?? valueAt(this.plan.settings.preset, HOST));
  }

  private resolvedInput(): Input {
    return resolveData(inputOf(resolveLazy(this.settings)), this.operator) as Input;
  }

  private replan(input: Input): PlatformPlan {
    const state = AppState.of(this);
    const plan = planPlatform({
      ...input,
      catalog: this.catalog._data,
      variant: this.variant,
      mode: this.mode,
      packages: this.requests,
      variants: this.variants,
      // The copy cannot be its own original.
      findSource: (wanted) =>
        wanted.metadata.name === PACKAGES_SOURCE ? undefined : state.sources.get(idOf(wanted))?.(),
    });
    this.manifests = new Map(plan.objects.map((object) => [constructIdOf(object), object]));
    return plan;
  }

  /** A later request can choose another variant of a dependency, and so make that one's dependencies needless. */
  private syncPackages(): void {
    for (const name of this.plan.packages.keys()) {
      if (!this.installed.has(name))
        this.installed.set(name, new PlatformPackage(this.packageScope, name, () => this.plan));
    }
    for (const [name, construct] of this.installed) {
      if (this.plan.packages.has(name) || construct.isHeld) {
        construct.sync();
      } else {
        this.packageScope.node.tryRemoveChild(name);
        this.installed.delete(name);
      }
    }
  }

  /** Objects are eager and their fields lazy, so a value that arrives late may change fields, and nothing else. */
  private refresh(): { plan: PlatformPlan; findings: Finding[] } {
    const expected = new Set([...this.objects.keys(), ...this.plan.packages.keys()]);
    const early = this.plan;
    const plan = (this.plan = this.replan(this.resolvedInput()));
    const actual = new Set([...this.manifests.keys(), ...plan.packages.keys()]);
    const changed = [...expected, ...actual].filter((key) => !expected.has(key) || !actual.has(key));
    if (changed.length === 0) return { plan, findings: [] };
    this.plan = early;
    if (chartRefusal(plan.settings) !== undefined) return { plan, findings: [] };
    const message = `a lazy value decides whether the platform has ${changed.slice(0, 3).join(', ')}, but that must be known when the Platform is created`;
    return {
      plan,
      findings: [{ code: 'late-value', object: PLATFORM, message, next: 'Give that setting as a plain value.' }],
    };
  }
}

function constructIdOf(object: Manifest): string {
  const { name, namespace = SYSTEM_NAMESPACE } = object.metadata;
  if (isMigrationJob(object)) return `${object.kind}-cozystack-migration`;
  return `${object.kind}-${namespace === SYSTEM_NAMESPACE ? '' : `${namespace}.`}${name}`;
}

function inputOf({ installer, clusterCa, ...values }: Settings): Input {
  const { values: rawInstaller, ...typedInstaller } = installer ?? {};
  return { values: chartValues(values), installer: overlay(typedInstaller, rawInstaller), clusterCa };
}

/** The props in the shape of the chart's values. A misspelt prop goes along, so that the checks can report it. */
function chartValues(props: Settings): unknown {
  const { enabledPackages, disabledPackages, networking, sourceRef, values, ...others } = props;
  if (values !== undefined && !isMap(values)) return values;
  const { masterNodes, ...kubeovn } = networking?.kubeovn ?? {};
  const respelt = compact({
    bundles: unlessEmpty(compact({ enabledPackages, disabledPackages })),
    networking: networking?.kubeovn
      ? { ...networking, kubeovn: { ...kubeovn, ...compact({ MASTER_NODES: masterNodes?.join(',') }) } }
      : networking,
    sourceRef: sourceReference(sourceRef),
  });
  return overlay(others, respelt, values);
}
