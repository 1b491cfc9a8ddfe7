package io.clickhousex.core;

/** Nothing is at the URI. The protocol has an error code of its own for this. */
public class MissingResource extends UserException {
    public MissingResource(String message) {
        super(message);
    }
}
