/** What describe_schema says: an overview, a search, one table and a sample of its values. */
@NullMarked
package io.clickhousex.catalog.describe;

import org.jspecify.annotations.NullMarked;
