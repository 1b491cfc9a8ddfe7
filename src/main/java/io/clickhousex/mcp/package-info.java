/** The protocol: the SDK's servers, their transports and the demo's client. */
@NullMarked
package io.clickhousex.mcp;

import org.jspecify.annotations.NullMarked;
