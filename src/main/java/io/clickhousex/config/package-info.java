/** Profiles: their sources, the merge, and the DSN. */
@NullMarked
package io.clickhousex.config;

import org.jspecify.annotations.NullMarked;
