package io.clickhousex.core;

import java.util.Objects;

/** How this product names itself to hosts and to ClickHouse. */
public final class ProductInfo {
    public static final String NAME = "mcp-clickhousex";

    /** From the JAR's manifest, which loose classes lack. */
    public static final String VERSION =
            Objects.requireNonNullElse(ProductInfo.class.getPackage().getImplementationVersion(), "dev");

    private ProductInfo() {}
}
