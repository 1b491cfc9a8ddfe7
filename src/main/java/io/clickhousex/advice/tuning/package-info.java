/** Advice on one table from the queries that ran on it, with one adviser for each kind of change. */
@NullMarked
package io.clickhousex.advice.tuning;

import org.jspecify.annotations.NullMarked;
