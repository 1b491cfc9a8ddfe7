/** ClickHouse's query tree, read into a typed model. */
@NullMarked
package io.clickhousex.advice.tree;

import org.jspecify.annotations.NullMarked;
