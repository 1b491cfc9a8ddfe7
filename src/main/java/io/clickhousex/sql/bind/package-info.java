/** Puts the values of parameters into a statement, so that they stay values. */
@NullMarked
package io.clickhousex.sql.bind;

import org.jspecify.annotations.NullMarked;
