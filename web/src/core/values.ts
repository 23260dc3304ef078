// Values whose type is not known. It needs no browser, and tests load it in Node.

/** Text as it is, nothing as "", and anything else as JSON. */
export const textOf = (value: unknown) =>
  typeof value === "string" ? value : value === undefined || value === null ? "" : JSON.stringify(value);
