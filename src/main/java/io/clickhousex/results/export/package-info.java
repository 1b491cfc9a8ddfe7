/** Results as files that the user keeps. */
@NullMarked
package io.clickhousex.results.export;

import org.jspecify.annotations.NullMarked;
