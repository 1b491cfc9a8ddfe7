/** Reads what a write or DDL would do, so that it can be weighed before it runs. */
@NullMarked
package io.clickhousex.sql.change;

import org.jspecify.annotations.NullMarked;
