import type { EnvValue, ISecret } from 'cdk8s-plus-28';
import { append } from '../../core/collections';
import { Fault } from '../../core/diagnostic';
import { isMap, JsonMap, sameJson } from '../../core/json';
import { didYouMean } from '../../core/suggest';
import { describeApplication, effectiveValues } from '../../cozystack/applications';
import { AppState, HostOutput } from '../private/app-state';
import { Application } from '../application';
import { misuse } from '../private/props';
import { resolveData } from '../private/resolve-data';
import { describeKind } from '../../cozystack/describe-kind';
import { OutputSource, SecretOutput, TextOutput } from '../../cozystack/kind-description';
import { usersIn } from '../../cozystack/kinds/shared/outputs';

/** What an output read from the values. A later change to it would make that output wrong. */
interface Reliance {
  readonly read: (values: JsonMap) => unknown;
  readonly answer: unknown;
}

/** What the kinds with outputs or references share. */
export abstract class ApplicationBase extends Application {
  private readonly reliances = new Map<string, Reliance>();
  private readonly outputsRead = new Set<string>();

  /**
   * Merges more Helm values into those already set. Throws if they change an output, such as `host`, that you already
   * read.
   */
  public override addValues(values: Record<string, any>): void {
    super.addValues(values);
    const [stale] = this.staleOutputs('these values change');
    if (stale) throw misuse(this, stale);
  }

  /**
   * The values as the chart will see them.
   * @internal
   */
  protected _chartValues(): JsonMap {
    const values = resolveData(this._values(), this.apiObject);
    const kind = this._kindFacts();
    return !isMap(values) ? {} : kind ? effectiveValues(values, kind) : values;
  }

  /**
   * Reads something from the values for an output, and remembers it, so that a later change is reported.
   * @internal
   */
  protected _relyOn<T>(what: string, read: (values: JsonMap) => T): T {
    const answer = read(this._chartValues());
    // The first answer stays: reading an output again does not mend what was built from the earlier one.
    if (!this.reliances.has(what)) this.reliances.set(what, { read, answer });
    this.checkOutputsLater();
    return answer;
  }

  /**
   * Whether the values allow an output. Only a yes is remembered, because a no produces no output.
   * @internal
   */
  public _allows(what: string, holds: (values: JsonMap) => boolean): boolean {
    return holds(this._chartValues()) && this._relyOn(what, holds);
  }

  /**
   * The value of one of the kind's `outputs` that is a host or a name.
   * @internal
   */
  protected _text(output: string): string {
    const text = this.describedOutput<TextOutput>(output).text(this.outputSource());
    if (text.endsWith('.svc')) this.recordOutput(AppState.of(this).outputServices, text);
    return text;
  }

  /**
   * The value of one of the kind's `outputs` that is a Secret.
   * @internal
   */
  protected _secret(output: string, user = ''): ISecret {
    const name = this.describedOutput<SecretOutput>(output).secret(this.outputSource(), user);
    this.recordOutput(AppState.of(this).outputSecrets, name);
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- as slow to load as the rest of the library
    const { Secret } = require('cdk8s-plus-28') as typeof import('cdk8s-plus-28');
    const id = `Secret-${name}`;
    const known = this.node.tryFindChild(id) as ISecret | undefined;
    // As text, a construct is its path, which the checks could not tell from a name that was meant.
    const asText = { [Symbol.toPrimitive]: () => '[object SecretReference]' };
    return known ?? Object.assign(Secret.fromSecretName(this, id, name), asText);
  }

  /**
   * The value of one of the kind's `outputs` that is a key of a Secret.
   * @internal
   */
  protected _envValue(output: string, user = ''): EnvValue {
    const { key } = this.describedOutput<Required<SecretOutput>>(output);
    // The key comes first, so that an unknown user is reported by name even where there is no Secret.
    const name = typeof key === 'string' ? key : key(this.outputSource(), user);
    return this._secret(output, user).envValue(name);
  }

  /** @internal */
  protected _noOutput(problem: string, next: string): Error {
    return misuse(this, { code: 'no-such-output', message: `${this.label()} ${problem}`, next });
  }

  /**
   * The chart looks for a name in its own namespace, where it could find another object of that name.
   * @internal
   */
  protected _requireNeighbour(what: string, namespace: string): void {
    if (namespace === this.namespace) return;
    throw misuse(this, {
      code: 'wrong-reference',
      message: `${this.label()} refers to ${what}, which is in ${namespace}`,
      next: 'Put both applications in the same tenant.',
    });
  }

  /** Records the name of a Service or a Secret, which a guest cluster's objects cannot use as it is. */
  private recordOutput(outputs: Map<string, HostOutput[]>, name: string): void {
    if (!outputs.get(name)?.includes(this)) append(outputs, name, this);
  }

  /** The class is generated from the kind's description, so the output exists and has this type. */
  private describedOutput<T>(name: string): T {
    this.outputsRead.add(name);
    this.checkOutputsLater();
    return describeKind(this.kind).outputs?.[name] as T;
  }

  private checkOutputsLater(): void {
    const check = () => [...this.staleOutputs('a lazy value has changed'), ...this.unverifiedOutputs()];
    AppState.of(this).lateChecks.set(this, check);
  }

  private unverifiedOutputs(): Fault[] {
    const read = this._kindFacts()?.unverified?.outputs.filter((name) => this.outputsRead.has(name)) ?? [];
    return read.map((name) => ({
      code: 'unverified-output',
      message: `the program reads ${name} of ${this.label()}, which cozy8s import could not confirm for the imported chart`,
      next: 'Check that cozy8s render shows the Service or Secret, or that an operator creates it. Then waive this warning.',
    }));
  }

  private outputSource(): OutputSource {
    return {
      name: this.name,
      namespace: this.namespace,
      releaseName: this.releaseName,
      relyOn: (what, read) => this._relyOn(what, read),
      require: (what, holds, problem, next) => {
        if (!this._allows(what, holds)) throw this._noOutput(problem, next);
      },
      user: (name, ...builtIn) => this.knownUser(name, builtIn),
      publicHost: (under) => this.givenHostOr(under),
    };
  }

  private givenHostOr(under: (tenantHost: string) => string): string {
    const given = this._relyOn('the host', (values) => values.host);
    if (typeof given === 'string' && given !== '') return given;
    if (this.tenant) return under(this.tenant.host);
    throw misuse(this, {
      code: 'missing-value',
      message: `the host of ${this.label()} is not known`,
      next: 'Give it a host, or put it in a Tenant that has one.',
    });
  }

  /** A pod that asks for the password of a user that the chart does not create would never start. */
  private knownUser(user: string, builtIn: readonly string[]): string {
    const known = (values: JsonMap) => [...usersIn(values), ...builtIn];
    if (this._allows(`the user ${user}`, (values) => known(values).includes(user))) return user;
    throw this._noOutput(
      `has no user ${user}`,
      didYouMean(user, known(this._chartValues()), 'Declare the user under users first.'),
    );
  }

  private staleOutputs(cause: string): Fault[] {
    return [...this.reliances]
      .filter(([, { read, answer }]) => !sameJson(read(this._chartValues()), answer))
      .map(([what]) => ({
        code: 'stale-output',
        message: `${cause} ${what} of ${this.label()}, after the program has read an output that depends on it`,
        next: 'Set all the values first, and read outputs such as host names and Secret names afterwards.',
      }));
  }

  private label(): string {
    return describeApplication(this._application());
  }
}
