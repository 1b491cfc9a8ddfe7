package io.clickhousex.advice.check.functions;

import io.clickhousex.advice.NoteText;
import io.clickhousex.advice.check.CallCheck;
import io.clickhousex.advice.check.CheckedQuery;
import io.clickhousex.advice.check.Mend;
import io.clickhousex.advice.check.Note;
import io.clickhousex.advice.model.Expression;
import io.clickhousex.advice.model.FunctionCall;
import io.clickhousex.advice.model.Select;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** {@code lower}, {@code length} and their like work on bytes, and so go wrong on any letter beyond ASCII. */
public final class ByteFunctionCheck implements CallCheck {
    private static final String NAMES =
            "lower|upper|lcase|ucase|length|substring|substr|mid|left|right|reverse|leftPad|rightPad|lpad|rpad|initcap|position(CaseInsensitive)?";

    private static final Map<String, String> ALIASES = Map.of(
            "lcase",
            "lower",
            "ucase",
            "upper",
            "substr",
            "substring",
            "mid",
            "substring",
            "lpad",
            "leftPad",
            "rpad",
            "rightPad");

    @Override
    public boolean suspects(CheckedQuery query) {
        return query.words().has("(" + NAMES.toLowerCase(Locale.ROOT) + ") \\(")
                && (query.words().namesColumn(type -> type.contains("String"))
                        || query.words().has("'\\S*\\P{ASCII}\\S*'"));
    }

    /** Only the outermost is judged, with all of them mended, since a position in bytes suits a cut in bytes. */
    @Override
    public Optional<Note> inspect(CheckedQuery query, Select select, FunctionCall call) {
        if (!worksOnBytes(call)
                || select.calls().anyMatch(outer -> !outer.equals(call) && worksOnBytes(outer) && outer.contains(call))
                || select.columnNames().stream()
                        .anyMatch(name -> call.calls("length") && name.matches("(?i).*(byte|size).*"))) {
            return Optional.empty();
        }
        Expression meant = call.transform(part ->
                part instanceof FunctionCall inner && worksOnBytes(inner) ? inner.named(forLetters(inner)) : part);
        return new Mend(select, call, meant)
                .measure(query)
                .flatMap(effect -> effect.noteIfMeasured(
                        call.shown() + " works on bytes, not letters, and goes wrong in " + effect.rowCount()
                                + ", such as " + NoteText.quoted(effect.example()) + ".",
                        "Use " + forLetters(call) + "."));
    }

    private static boolean worksOnBytes(FunctionCall call) {
        return call.calls(NAMES) && call.argument(0).type().is("String");
    }

    private static String forLetters(FunctionCall call) {
        String name = call.calls(".*(Pad|Insensitive)") && !call.calls(".pad")
                ? call.function()
                : call.function().toLowerCase(Locale.ROOT);
        return ALIASES.getOrDefault(name, name) + "UTF8";
    }
}
