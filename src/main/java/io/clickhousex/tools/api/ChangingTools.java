package io.clickhousex.tools.api;

import io.clickhousex.core.CallContext;
import java.util.List;
import java.util.Optional;

/** The part of a toolbox that can change while the server runs. */
public interface ChangingTools {
    /** All tools as they are now. With a caller, also those that only this caller's login can see, which may take a query. */
    List<Tool> tools(Optional<CallContext> caller);

    String instructions();

    /** Grows whenever the list of tools changes. */
    long version();
}
