/** Parses a DSN into an address, a login and options. */
@NullMarked
package io.clickhousex.config.dsn;

import org.jspecify.annotations.NullMarked;
