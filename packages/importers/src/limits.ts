/** One row, line or JSON value, in characters. */
export const MAX_RECORD_LENGTH = 2 ** 24;

export const MAX_JSON_NESTING = 64;

/** How much of a file's start is searched for its format and its header, in characters. */
export const HEAD_LENGTH = 2 ** 16;

/** A table of steps is held whole, since one plan's rows need not stand together. */
export const MAX_STEP_ROWS = 200_000;

export const MAX_FORMULA_LITERALS = 1_000_000;

/** A file that starts with more rows of another shape is the wrong file, and earns one message for them all. */
export const MAX_LEADING_MISFITS = 10;
