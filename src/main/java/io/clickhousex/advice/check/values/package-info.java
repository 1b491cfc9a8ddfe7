/** Notes on how to read the values of a result, and the files that they came from. */
@NullMarked
package io.clickhousex.advice.check.values;

import org.jspecify.annotations.NullMarked;
