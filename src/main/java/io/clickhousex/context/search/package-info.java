/** Finds the passages that are about a topic, in any script. */
@NullMarked
package io.clickhousex.context.search;

import org.jspecify.annotations.NullMarked;
