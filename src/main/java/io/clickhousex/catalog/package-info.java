/** What the databases hold: an overview, a search, one table and a sample of its values. */
@NullMarked
package io.clickhousex.catalog;

import org.jspecify.annotations.NullMarked;
