/** The standard tools, one to a file. */
@NullMarked
package io.clickhousex.tools;

import org.jspecify.annotations.NullMarked;
