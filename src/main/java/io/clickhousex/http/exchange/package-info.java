/** One HTTP request and its reply, and the limits on calls in flight. */
@NullMarked
package io.clickhousex.http.exchange;

import org.jspecify.annotations.NullMarked;
