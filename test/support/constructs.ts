import { Chart } from 'cdk8s';
import { IConstruct } from 'constructs';
import { objectsIn } from './cli';
import { Checks, Platform, PlatformProps, PlatformVariant, StagedApp, StagedAppProps } from '../../src';

/** A staged app with one chart. */
export function stagedChart(props?: StagedAppProps): { app: StagedApp; chart: Chart } {
  const app = new StagedApp(props);
  return { app, chart: new Chart(app, 'chart') };
}

/** A platform with a host and an endpoint, by default `isp-full`. */
export function addPlatform(chart: Chart, props: Partial<PlatformProps> = {}): Platform {
  const publishing = { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' };
  return new Platform(chart, 'Cozystack', { variant: PlatformVariant.ISP_FULL, publishing, ...props });
}

/** The objects of the staged app around a construct, in order. */
export function synthesized(scope: IConstruct): any[] {
  return objectsIn((scope.node.root as StagedApp).synthYaml());
}

/** The codes of what the checks find. */
export function codesIn(scope: IConstruct): string[] {
  return Checks.run(scope).map((finding) => finding.code);
}
