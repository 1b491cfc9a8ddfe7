package io.clickhousex.tools;

import io.clickhousex.clickhouse.Gateways;
import io.clickhousex.config.Profile;
import io.clickhousex.config.setting.ProfileSettings;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.Json;
import io.clickhousex.tools.api.CallArguments;
import io.clickhousex.tools.api.JsonSchema;
import io.clickhousex.tools.api.TextResource;
import io.clickhousex.tools.api.Tool;
import io.clickhousex.tools.api.ToolReply;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The profiles that a caller may use, as a tool and as a resource. Neither shows a DSN. */
record ListProfiles(Gateways gateways) {
    private static final JsonSchema ENTRY = JsonSchema.object()
            .required("name", JsonSchema.TEXT)
            .optional("description", JsonSchema.TEXT)
            .required("allow_write", JsonSchema.FLAG);

    Tool tool() {
        boolean shares = gateways.profiles().stream()
                .anyMatch(profile -> !profile.sharesWith().isEmpty());
        return Tool.of("list_profiles", Tool.Effect.READS, this::call)
                .describedAs("[ClickHouse] List connections.")
                .returning(JsonSchema.object()
                        .required(
                                "result",
                                JsonSchema.listOf(shares ? ENTRY.optional("share_with", JsonSchema.LINES) : ENTRY)));
    }

    private ToolReply call(CallArguments arguments, CallContext call) {
        List<Map<String, Object>> entries = entries(call);
        return new ToolReply(
                Optional.of(Map.of("result", entries)),
                entries.stream().map(Json::write).toList(),
                false);
    }

    TextResource resource() {
        return new TextResource(
                "chx://profiles",
                "profiles",
                "[ClickHouse] The connections",
                "application/json",
                (id, call) -> Json.write(entries(call)));
    }

    private List<Map<String, Object>> entries(CallContext call) {
        return gateways.profilesFor(call.requester()).stream()
                .map(ListProfiles::entry)
                .toList();
    }

    private static Map<String, Object> entry(Profile profile) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("name", profile.name());
        profile.get(ProfileSettings.DESCRIPTION).ifPresent(text -> entry.put("description", text));
        entry.put("allow_write", profile.allowsWrites());
        if (!profile.sharesWith().isEmpty()) {
            entry.put("share_with", profile.sharesWith());
        }
        return entry;
    }
}
