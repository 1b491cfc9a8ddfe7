/** Fetches ClickHouse's query tree, reads it into the model, and writes parts of it back as SQL. */
@NullMarked
package io.clickhousex.advice.tree;

import org.jspecify.annotations.NullMarked;
