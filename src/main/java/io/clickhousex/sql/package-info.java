/** Lexes, admits and binds SQL. Only this package can make a statement that the gateway sends. */
@NullMarked
package io.clickhousex.sql;

import org.jspecify.annotations.NullMarked;
