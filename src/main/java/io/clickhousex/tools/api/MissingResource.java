package io.clickhousex.tools.api;

import io.clickhousex.core.UserException;

/** Nothing is at the URI. The protocol has an error code of its own for this. */
public final class MissingResource extends UserException {
    public MissingResource(String message) {
        super(message);
    }
}
