package io.clickhousex.mcp;

import io.clickhousex.core.Confirmation.Answer;
import io.clickhousex.tools.Schema;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The form that a person approves. It has a field, because some hosts accept an empty form unasked. */
public final class ApprovalForm {
    /** How long a person has to answer. */
    public static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final String FIELD = "approve";

    static final Map<String, Object> SCHEMA = Schema.object()
            .required(FIELD, Schema.FLAG.with("title", "Run it").with("default", false))
            .json();

    private ApprovalForm() {}

    static Answer answer(boolean accepted, @Nullable Map<String, Object> content) {
        return accepted && content != null && Boolean.TRUE.equals(content.get(FIELD))
                ? Answer.APPROVED
                : Answer.DECLINED;
    }
}
