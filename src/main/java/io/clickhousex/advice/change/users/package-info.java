/** The hazards for what depends on a table or a column: views, dictionaries, indexes and forwarding tables. */
@NullMarked
package io.clickhousex.advice.change.users;

import org.jspecify.annotations.NullMarked;
