/** The command line, wiring and shutdown. */
@NullMarked
package io.clickhousex.app;

import org.jspecify.annotations.NullMarked;
