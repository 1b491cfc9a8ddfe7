/** Follows the views, dictionaries and forwarding tables that link one table to others. */
@NullMarked
package io.clickhousex.catalog.lineage;

import org.jspecify.annotations.NullMarked;
