/** What an agent should know of a result or an error before it trusts the one or mends the other. */
@NullMarked
package io.clickhousex.advice.notes;

import org.jspecify.annotations.NullMarked;
