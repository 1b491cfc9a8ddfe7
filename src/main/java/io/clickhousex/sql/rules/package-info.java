/** The rules by which the guard refuses a statement, one to a file. */
@NullMarked
package io.clickhousex.sql.rules;

import org.jspecify.annotations.NullMarked;
