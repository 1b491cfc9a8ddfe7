/** Errors in the types of values and the arguments of functions. */
@NullMarked
package io.clickhousex.advice.errors.types;

import org.jspecify.annotations.NullMarked;
