/** Decides who may call, and who the caller is. */
@NullMarked
package io.clickhousex.http.auth;

import org.jspecify.annotations.NullMarked;
