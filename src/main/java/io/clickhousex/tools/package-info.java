/** What an agent can call and read. Nothing here knows the protocol. */
@NullMarked
package io.clickhousex.tools;

import org.jspecify.annotations.NullMarked;
