/** Keeps whole results on disk, to be read back as resources. */
@NullMarked
package io.clickhousex.results.snapshot;

import org.jspecify.annotations.NullMarked;
