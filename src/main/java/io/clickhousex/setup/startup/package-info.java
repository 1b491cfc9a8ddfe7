/** What makes a start fast: the JVM's flags, and the rehearsal from which Java learns what to load beforehand. */
@NullMarked
package io.clickhousex.setup.startup;

import org.jspecify.annotations.NullMarked;
