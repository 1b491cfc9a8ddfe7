/** The checks of a query and its result, one to a file, and the runner that gives them their budget. */
@NullMarked
package io.clickhousex.advice.check;

import org.jspecify.annotations.NullMarked;
