/** Fleets. */
export const FLEET_CODES = {};
