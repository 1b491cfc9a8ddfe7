/** What a check is, what it can know of a query, and the runner that gives it a budget. */
@NullMarked
package io.clickhousex.advice.check;

import org.jspecify.annotations.NullMarked;
