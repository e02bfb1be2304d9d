// LaserData's limits. Text is measured in UTF-8 bytes.

export const MAX_INDEXED_FIELDS = 32;
export const MAX_SCHEMA_ID = 2 ** 32 - 1;

// From LaserData 0.2 on.
/** Projection ids and names, field names, pointers and schema names: at least one byte, and no control character. */
export const MAX_NAME_BYTES = 255;
/** Graph labels and edge types. */
export const MAX_GRAPH_LABEL_BYTES = 128;
export const RESERVED_PROJECTION_PREFIX = "index:";

// In LaserData's sources after 0.9.0-dev.2.
export const FIELD_NAME_PATTERN = /^[A-Za-z_][A-Za-z0-9_]*$/;
/** A schema's text or descriptor set. */
export const MAX_SCHEMA_BYTES = 1024 * 1024;
export const MAX_SCHEMA_DEPTH = 64;
export const DEFAULT_PAGE_SIZE = 10;
export const MAX_PAGE_SIZE = 100;

/** A header's key or value, in Iggy. */
export const MAX_HEADER_BYTES = 255;
