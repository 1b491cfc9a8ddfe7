/** Checks for answers that cover only some shards of a cluster. */
@NullMarked
package io.clickhousex.advice.check.cluster;

import org.jspecify.annotations.NullMarked;
