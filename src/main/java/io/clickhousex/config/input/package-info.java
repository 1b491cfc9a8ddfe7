/** Reads variables, small files and the plain values in them. */
@NullMarked
package io.clickhousex.config.input;

import org.jspecify.annotations.NullMarked;
