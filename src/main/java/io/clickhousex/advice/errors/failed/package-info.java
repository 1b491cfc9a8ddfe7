/** What is known of a failed query: the error, its columns and the functions of the server. */
@NullMarked
package io.clickhousex.advice.errors.failed;

import org.jspecify.annotations.NullMarked;
