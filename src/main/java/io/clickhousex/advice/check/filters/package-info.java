/** Checks of conditions and lookups that match other rows than their author meant. */
@NullMarked
package io.clickhousex.advice.check.filters;

import org.jspecify.annotations.NullMarked;
