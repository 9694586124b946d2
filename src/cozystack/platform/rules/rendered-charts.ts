import { chartForHelm } from '../../../catalog/kept-charts';
import { Finding, findingsOf } from '../../../core/diagnostic';
import { helm } from '../helm/load';
import { INSTALLER } from '../installer';
import { PlatformPlan } from '../plan';
import { PLATFORM, PlatformSettings, VALUES_PATH } from '../settings';
import { PackagesSource } from '../source-ref';

/** Where Helm renders the platform chart: it accepts the values, and the output holds all that it does. */
export function platformChartRules(
  settings: PlatformSettings,
  mode: PlatformPlan['mode'],
  source?: PackagesSource,
): Finding[] {
  if (!chartForHelm(settings.catalog.platform)) return [];
  return findingsOf(PLATFORM, helm().platformChartFaults(settings, mode, source), VALUES_PATH);
}

/** The same for the installer chart. */
export function installerChartRules({ installer, settings: { catalog } }: PlatformPlan): Finding[] {
  return chartForHelm(catalog.installer) ? findingsOf(INSTALLER, helm().installerChartFaults(installer, catalog)) : [];
}
