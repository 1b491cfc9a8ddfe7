/** Checks of functions that give another value in ClickHouse than their author expects. */
@NullMarked
package io.clickhousex.advice.check.functions;

import org.jspecify.annotations.NullMarked;
