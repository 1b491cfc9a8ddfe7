/** A team's definitions, rules and saved queries. {@code TeamContext} is the entry point. */
@NullMarked
package io.clickhousex.context;

import org.jspecify.annotations.NullMarked;
