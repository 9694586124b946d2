import { usageAsCsv } from './csv';
import { usageAsHtml } from './html';
import { usageAsText, UsageLayout } from './text';
import { UsageReport } from '../../model/usage/report';

/** The version of the JSON that `usage --format json` prints. */
export const USAGE_FORMAT_VERSION = 1;

function usageAsJson(reports: readonly UsageReport[]): string {
  return `${JSON.stringify({ formatVersion: USAGE_FORMAT_VERSION, clusters: reports }, undefined, 2)}\n`;
}

const FORMATS = { text: usageAsText, json: usageAsJson, csv: usageAsCsv, html: usageAsHtml };

/** The formats of a usage report. */
export type UsageFormat = keyof typeof FORMATS;

/** Reports in one of the formats. */
export function formatUsage(reports: readonly UsageReport[], format: UsageFormat, layout: UsageLayout = {}): string {
  return FORMATS[format](reports, layout);
}
