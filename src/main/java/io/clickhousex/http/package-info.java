/** The remote server: Streamable HTTP on Jetty, and who may call. Stdio loads none of it. */
@NullMarked
package io.clickhousex.http;

import org.jspecify.annotations.NullMarked;
