/** Installs the server in a host: its entry, the JVM's flags and the class-data archive. */
@NullMarked
package io.clickhousex.setup;

import org.jspecify.annotations.NullMarked;
