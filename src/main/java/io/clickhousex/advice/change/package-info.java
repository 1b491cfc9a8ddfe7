/** Weighs a write or DDL before it runs: what a hazard is, and the reads by which it measures. */
@NullMarked
package io.clickhousex.advice.change;

import org.jspecify.annotations.NullMarked;
