/** Splits SQL into tokens, and reads names, types and clauses from them. Nothing here judges or sends a statement. */
@NullMarked
package io.clickhousex.sql.lex;

import org.jspecify.annotations.NullMarked;
