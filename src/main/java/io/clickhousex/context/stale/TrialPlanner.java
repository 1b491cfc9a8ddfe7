package io.clickhousex.context.stale;

import io.clickhousex.advice.plan.ScanBudget;
import io.clickhousex.clickhouse.Gateway;
import io.clickhousex.clickhouse.GatewayCall;
import io.clickhousex.clickhouse.rows.DiscardingSink;
import io.clickhousex.context.folder.QueryParameter;
import io.clickhousex.context.folder.SavedQuery;
import io.clickhousex.core.CallContext;
import io.clickhousex.core.UserException;
import io.clickhousex.query.ReadPipeline;
import io.clickhousex.sql.ExplainKind;
import io.clickhousex.sql.ReadStatement;
import io.clickhousex.sql.lex.DataType;
import io.clickhousex.sql.rules.ReadKind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** Has the engine plan a query whose arguments nobody has given. */
public record TrialPlanner(Gateway gateway) {
    /** A string may stand for a number, a date or a zone, and the engine computes constants as it plans. */
    private static final List<String> TRIAL_STRINGS = List.of("1", "2025-01-01", "UTC", "day");

    private static final Pattern BLAMES_VALUE = Pattern.compile(
            "\\((CANNOT_(PARSE|READ|CONVERT)\\w*|BAD_ARGUMENTS|UNKNOWN_ELEMENT_OF_ENUM|ARGUMENT_OUT_OF_BOUND)\\)|Cannot convert string");

    /**
     * Why a query could not be planned.
     *
     * @param isCertain false if a value that we made up may be the cause
     */
    public record PlanFault(String message, boolean isCertain) {}

    public Optional<PlanFault> plan(SavedQuery query) {
        List<QueryParameter> open =
                query.parameters().stream().filter(QueryParameter::isRequired).toList();
        if (open.stream().anyMatch(QueryParameter::isIdentifier)) {
            return Optional.of(new PlanFault("It takes an Identifier.", false));
        }
        String message = "";
        for (String trial : TRIAL_STRINGS) {
            try (GatewayCall call = gateway.beginVetted(CallContext.detached())) {
                ReadPipeline read = ReadPipeline.admit(
                        call,
                        query.sql(),
                        query.bind(parameter -> Optional.of(trialValue(parameter.type(), trial))
                                .filter(value -> parameter.isRequired())));
                ReadStatement statement = read.statement();
                read.explainingErrors(() -> call.readAside(
                        statement.kind() == ReadKind.SELECT
                                ? ScanBudget.explain(call, statement, ExplainKind.PLAN)
                                : statement,
                        1,
                        DiscardingSink.ROWS));
                return Optional.empty();
            } catch (UserException failure) {
                message = failure.getMessage();
                if (open.isEmpty() || !(BLAMES_VALUE.matcher(message).find() || message.startsWith("Parameter "))) {
                    return Optional.of(new PlanFault(message, true));
                }
            }
        }
        return Optional.of(new PlanFault(message, false));
    }

    private static Object trialValue(DataType wrapped, String text) {
        DataType type = wrapped.unwrapped();
        return switch (type.family()) {
            case "STRING" -> text;
            case "DATE", "DATE32" -> "2025-01-01";
            case "DATETIME", "DATETIME64" -> "2025-01-01 00:00:00";
            case "TIME", "TIME64" -> "00:00:00";
            case "UUID" -> new UUID(0, 0).toString();
            case "IPV4" -> "0.0.0.0";
            case "IPV6" -> "::";
            case "ENUM", "ENUM8", "ENUM16" -> type.argument(0).name();
            case "ARRAY" -> List.of(trialValue(type.argument(0), text));
            case "TUPLE" ->
                type.arguments().stream().map(part -> trialValue(part, text)).toList();
            case "MAP", "JSON" -> Map.of();
            default -> "1";
        };
    }
}
