/** The nodes of a cluster: which there are, which answer, and which of them a write reaches. */
@NullMarked
package io.clickhousex.cluster;

import org.jspecify.annotations.NullMarked;
