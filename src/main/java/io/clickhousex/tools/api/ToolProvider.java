package io.clickhousex.tools.api;

import java.util.List;

/** A set of tools, with the resources that go with them. It is switched on or off as a whole. */
public interface ToolProvider {
    List<Tool> tools();

    default List<TextResource> resources() {
        return List.of();
    }
}
