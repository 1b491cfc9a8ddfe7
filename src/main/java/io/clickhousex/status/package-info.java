/** The server's health, problems first. */
@NullMarked
package io.clickhousex.status;

import org.jspecify.annotations.NullMarked;
