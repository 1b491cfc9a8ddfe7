package io.clickhousex.mcp;

import io.clickhousex.core.Confirmation.Answer;
import io.clickhousex.tools.api.JsonSchema;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The form that a person approves. It has a field, because some hosts accept an empty form unasked. */
public final class ApprovalForm {
    /** How long a person has to answer. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final String FIELD = "approve";

    public static final Map<String, Object> SCHEMA = JsonSchema.object()
            .required(FIELD, JsonSchema.FLAG.with("title", "Run it").with("default", false))
            .json();

    private ApprovalForm() {}

    public static Answer answer(boolean accepted, @Nullable Map<String, Object> content) {
        return accepted && content != null && Boolean.TRUE.equals(content.get(FIELD))
                ? Answer.APPROVED
                : Answer.DECLINED;
    }
}
