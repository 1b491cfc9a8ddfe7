package io.clickhousex.context.folder;

import static java.util.stream.Collectors.joining;

import io.clickhousex.catalog.Catalog;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.config.setting.ProfileSettings;
import java.util.List;

/** Reads the views that a profile's {@code view_tools} matches. */
public final class ParameterisedViews {
    private ParameterisedViews() {}

    /** Those that this call's login can see. */
    public static List<SavedQuery> of(GatewayCall call, SavedQueryReader reader) {
        String pattern = call.profile().get(ProfileSettings.VIEW_TOOLS).stream()
                .map(glob -> glob.replaceAll("[\\p{Punct}&&[^*?_]]", "\\\\$0")
                        .replace("*", ".*")
                        .replace('?', '.'))
                .collect(joining("|", "^(", ")$"));

        return new Catalog(call)
                .listings().views(pattern).stream()
                        .flatMap(view ->
                                reader.ofView(view.table(), view.text("comment"), view.text("as_select")).stream())
                        .toList();
    }
}
