/** The call context and the error type. */
@NullMarked
package io.clickhousex.core;

import org.jspecify.annotations.NullMarked;
