/** Reads SQL that the engine could not, by its tokens alone, and words replacements for parts of it. */
@NullMarked
package io.clickhousex.advice.errors.text;

import org.jspecify.annotations.NullMarked;
