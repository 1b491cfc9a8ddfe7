/** What the checks, the help with errors and the findings share. */
@NullMarked
package io.clickhousex.advice;

import org.jspecify.annotations.NullMarked;
