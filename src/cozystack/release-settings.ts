import type { HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { formatDuration, parseDuration } from '../core/duration';
import { compact, unlessEmpty } from '../core/json';

/** The settings that the operator, and Cozystack's API, give every HelmRelease that they write. */
export interface ReleaseSettings {
  readonly interval: string;
  readonly retryInterval: string;
  readonly installTimeout: string;
  readonly upgradeTimeout: string;
  readonly maxHistory: number;
}

/** The defaults of both programs. */
export const DEFAULT_RELEASE_SETTINGS: ReleaseSettings = {
  interval: '5m',
  retryInterval: '30s',
  installTimeout: '10m',
  upgradeTimeout: '10m',
  maxHistory: 5,
};

/** The operator's flag and the installer's value for each setting, in the order of the operator's arguments. */
export const RELEASE_FLAGS = [
  { setting: 'interval', flag: '--helmrelease-interval', value: 'helmReleaseInterval' },
  { setting: 'retryInterval', flag: '--helmrelease-retry-interval', value: 'helmReleaseRetryInterval' },
  { setting: 'installTimeout', flag: '--helmrelease-install-timeout', value: 'helmReleaseInstallTimeout' },
  { setting: 'upgradeTimeout', flag: '--helmrelease-upgrade-timeout', value: 'helmReleaseUpgradeTimeout' },
  { setting: 'maxHistory', flag: '--helmrelease-max-history', value: 'helmReleaseMaxHistory' },
] as const;

/** The value of a `--flag=value` argument. The last one wins, as in Go. */
export function flagValue(args: readonly unknown[], flag: string): string | undefined {
  const given = args.map(String).filter((arg) => arg.startsWith(`${flag}=`));
  return given.at(-1)?.slice(flag.length + 1);
}

/** The settings of an operator that runs with these arguments. */
export function releaseSettingsOf(args: readonly unknown[]): ReleaseSettings {
  const entries = RELEASE_FLAGS.map(({ setting, flag }) => {
    const value = flagValue(args, flag) ?? DEFAULT_RELEASE_SETTINGS[setting];
    return [setting, setting === 'maxHistory' ? Number(value) : value];
  });
  return Object.fromEntries(entries);
}

/** What a component or an application kind adds to the settings. */
export interface ReleaseOptions {
  readonly upgradeCRDs?: string;
  readonly disableWait?: boolean;
  readonly waitStrategy?: string;
  readonly healthCheckExprs?: readonly unknown[];
}

/** The part of a HelmRelease's spec that the operator and the API write alike. */
export function baseReleaseSpec(settings: ReleaseSettings, options: ReleaseOptions): HelmReleaseSpec {
  const action = (timeout: string) => ({
    timeout: asGoPrints(timeout),
    strategy: { name: 'RetryOnFailure', retryInterval: asGoPrints(settings.retryInterval) },
    disableWait: options.disableWait,
  });
  const healthCheckExprs = unlessEmpty(options.healthCheckExprs);
  const waitStrategy = options.waitStrategy || (healthCheckExprs && 'poller');
  return compact({
    interval: asGoPrints(settings.interval),
    maxHistory: settings.maxHistory,
    install: compact(action(settings.installTimeout)),
    upgrade: compact({ ...action(settings.upgradeTimeout), crds: options.upgradeCRDs }),
    healthCheckExprs,
    waitStrategy: waitStrategy && { name: waitStrategy },
  }) as HelmReleaseSpec;
}

function asGoPrints(duration: string): string {
  const milliseconds = parseDuration(duration);
  return milliseconds === undefined ? duration : formatDuration(milliseconds);
}
