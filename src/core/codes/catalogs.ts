/** Catalogs and typed applications. */
export const CATALOGS_CODES = {};
