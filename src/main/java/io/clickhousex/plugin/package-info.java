/** The interface for plugins. It is public for good, and needs nothing but the JDK. */
@NullMarked
package io.clickhousex.plugin;

import org.jspecify.annotations.NullMarked;
