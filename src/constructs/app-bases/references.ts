/** A list with each item changed. Anything else, such as a lazy value or a mistake, is left for the checks. */
export function mapItems(list: unknown, change: (item: unknown) => unknown): unknown {
  return Array.isArray(list) ? list.map(change) : list;
}
