import type { ISecret } from 'cdk8s-plus-28';
import { Fault } from '../../core/diagnostic';
import { isMap, JsonMap, mapAt, sameJson, unlessEmpty, valueAt } from '../../core/json';
import { didYouMean } from '../../core/suggest';
import { describeApplication, effectiveValues } from '../../cozystack/applications';
import { AppState } from '../private/app-state';
import { Application } from '../application';
import { misuse } from '../private/props';
import { resolveData } from '../private/resolve-data';

/** An answer that an output has given, which later values must not make wrong. */
interface Reliance {
  readonly read: (values: JsonMap) => unknown;
  readonly answer: unknown;
}

/** What the kinds with outputs or references share. */
export abstract class ApplicationBase extends Application {
  private readonly reliances = new Map<string, Reliance>();

  /** Lays more values over those that it has. It throws where they change an output that was already read. */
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
   * Something about the values that an output rests on.
   * @internal
   */
  protected _relyOn<T>(what: string, read: (values: JsonMap) => T): T {
    const answer = read(this._chartValues());
    // The first answer stays: reading an output again does not mend what was built from the earlier one.
    if (!this.reliances.has(what)) this.reliances.set(what, { read, answer });
    AppState.of(this).lateChecks.set(this, () => this.staleOutputs('a lazy value has changed'));
    return answer;
  }

  /**
   * Whether the values allow an output. Where they do not, it is refused, and so nothing rests on the answer.
   * @internal
   */
  protected _allows(what: string, holds: (values: JsonMap) => boolean): boolean {
    return holds(this._chartValues()) && this._relyOn(what, holds);
  }

  /**
   * The address of a Service. It leaves out the cluster's domain, which a team's own chart does not know.
   * @internal
   */
  protected _serviceHost(service: string): string {
    return `${service}.${this.namespace}.svc`;
  }

  /**
   * The value of `host`, or else a name under the tenant's domain.
   * @internal
   */
  protected _publicHost(under: (tenantHost: string) => string): string {
    const given = this._relyOn('the host', (values) => values.host);
    if (typeof given === 'string' && given !== '') return given;
    if (this.tenant) return under(this.tenant.host);
    throw misuse(this, {
      code: 'missing-value',
      message: `the host of ${this.label()} is not known`,
      next: 'Give it a host, or put it in a Tenant that has one.',
    });
  }

  /** @internal */
  protected _secret(name: string): ISecret {
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- as slow to load as the rest of the library
    const { Secret } = require('cdk8s-plus-28') as typeof import('cdk8s-plus-28');
    const id = `Secret-${name}`;
    return (this.node.tryFindChild(id) as ISecret | undefined) ?? Secret.fromSecretName(this, id, name);
  }

  /**
   * The name of a user that the chart will create. A pod that names another one's password would never start.
   * @internal
   */
  protected _user(user: string, ...builtIn: string[]): string {
    const known = (values: JsonMap) => [...usersIn(values), ...builtIn];
    if (this._allows(`the user ${user}`, (values) => known(values).includes(user))) return user;
    throw this._noOutput(
      `has no user ${user}`,
      didYouMean(user, known(this._chartValues()), 'Declare the user under users first.'),
    );
  }

  /**
   * A Secret that the chart creates only where there are users.
   * @internal
   */
  protected _secretOfUsers(name: string): ISecret {
    if (this._allows('the users', (values) => unlessEmpty(usersIn(values)) !== undefined)) return this._secret(name);
    throw this._noOutput('has no users, and so no credentials', 'Declare a user under users first.');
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
      next: 'Put both in one tenant.',
    });
  }

  private staleOutputs(cause: string): Fault[] {
    return [...this.reliances]
      .filter(([, { read, answer }]) => !sameJson(read(this._chartValues()), answer))
      .map(([what]) => ({
        code: 'stale-output',
        message: `${cause} ${what} of ${this.label()}, on which an output that was already read rests`,
        next: 'Settle the values before you read the output.',
      }));
  }

  private label(): string {
    return describeApplication(this._application());
  }
}

function usersIn(values: JsonMap): string[] {
  return Object.keys(mapAt(values, ['users'])).filter((user) => isMap(valueAt(values, ['users', user])));
}
