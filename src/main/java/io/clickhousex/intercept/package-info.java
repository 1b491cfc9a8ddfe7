/** Loads plugins, and runs their interceptors around a request. */
@NullMarked
package io.clickhousex.intercept;

import org.jspecify.annotations.NullMarked;
