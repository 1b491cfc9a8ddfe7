/** The paths that the remote server answers. */
@NullMarked
package io.clickhousex.http.routes;

import org.jspecify.annotations.NullMarked;
