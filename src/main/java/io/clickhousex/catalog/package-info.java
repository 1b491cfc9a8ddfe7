/** The only reader of the tables and columns that a login can see. */
@NullMarked
package io.clickhousex.catalog;

import org.jspecify.annotations.NullMarked;
