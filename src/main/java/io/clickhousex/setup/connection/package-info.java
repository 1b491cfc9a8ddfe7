/** Asks a person for a connection, and tries it. */
@NullMarked
package io.clickhousex.setup.connection;

import org.jspecify.annotations.NullMarked;
