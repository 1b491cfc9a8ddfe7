package io.clickhousex.config;

import java.util.List;
import java.util.Set;

/** What holds for the whole server: the keys of {@code config.json}'s {@code server} object. */
public final class ServerSettings {
    public static final Setting<Set<Toolset>> TOOLSETS = new Setting<>(
            "toolsets", SettingType.subset(Toolset.class), "Further tools: schema, status, export or all");

    public static final List<Setting<?>> ALL = List.of(TOOLSETS);

    private ServerSettings() {}
}
