package io.clickhousex.query;

/** How a result shows its values, which decides the notes that its reader needs. */
public enum ResultForm {
    /** Text for a model, with a placeholder for each aggregate state. */
    SHOWN,
    /** Text in a file, where states are kept whole. */
    SAVED,
    /** JSON, which names the fields of a tuple itself. */
    JSON,
    /** Exact values that another statement reads, and nobody is shown. */
    INPUT
}
