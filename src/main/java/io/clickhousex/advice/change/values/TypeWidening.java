package io.clickhousex.advice.change.values;

import io.clickhousex.sql.lex.DataType;
import java.util.stream.IntStream;

/** Tells the conversions that keep every value, which need no look at the data. */
final class TypeWidening {
    private TypeWidening() {}

    static boolean keepsAll(DataType from, DataType to) {
        if (from.isNullable() && !to.isNullable()) {
            return false;
        }
        DataType old = from.unwrapped();
        DataType fresh = to.unwrapped();
        if (old.is("Array", "Map", "Tuple") && old.name().equals(fresh.name())) {
            return old.arguments().size() == fresh.arguments().size()
                    && IntStream.range(0, old.arguments().size())
                            .allMatch(i -> old.argument(i)
                                            .field()
                                            .equals(fresh.argument(i).field())
                                    && keepsAll(old.argument(i), fresh.argument(i)));
        }
        return (old.name().equals(fresh.name()) && old.arguments().equals(fresh.arguments()))
                || old.is("Nothing")
                || fresh.is("String", "Dynamic")
                || (isEnum(old) && isEnum(fresh) && fresh.arguments().containsAll(old.arguments()))
                || (old.is("FixedString")
                        && fresh.is("FixedString")
                        && Integer.parseInt(fresh.argument(0).name())
                                >= Integer.parseInt(old.argument(0).name()))
                || holdsNumbers(old, fresh)
                || holdsTimes(old, fresh);
    }

    static boolean isEnum(DataType type) {
        return type.is("Enum8", "Enum16");
    }

    private static boolean holdsNumbers(DataType old, DataType fresh) {
        if (old.isDecimal() && fresh.isDecimal()) {
            return fresh.number(1, 0) >= old.number(1, 0) && wholeDigits(fresh) >= wholeDigits(old);
        }
        if (old.isFloat()) {
            return fresh.is("Float64");
        }
        int bits = valueBits(old);
        return bits > 0
                && (fresh.isDecimal()
                        ? wholeDigits(fresh) >= Math.ceil(bits * Math.log10(2))
                        : fresh.isFloat()
                                ? bits <= (fresh.is("Float64") ? 53 : fresh.is("Float32") ? 24 : 8)
                                : valueBits(fresh) >= bits
                                        && (fresh.name().startsWith("Int")
                                                || !old.name().startsWith("Int")));
    }

    private static boolean holdsTimes(DataType old, DataType fresh) {
        return (old.is("Date") && fresh.is("Date32"))
                || (old.is("DateTime") && fresh.is("DateTime"))
                || (old.is("Date", "DateTime") && fresh.is("DateTime64"))
                // Nanoseconds reach only to the year 2262.
                || (old.is("DateTime64")
                        && fresh.is("DateTime64")
                        && fresh.number(0, 3) >= old.number(0, 3)
                        && fresh.number(0, 3) <= Math.max(8, old.number(0, 3)));
    }

    private static int wholeDigits(DataType decimal) {
        return decimal.number(0, 0) - decimal.number(1, 0);
    }

    /** Without the sign. 0 for anything but an integer. */
    private static int valueBits(DataType type) {
        String name = type.name();
        return name.equals("Bool")
                ? 1
                : name.matches("U?Int\\d+")
                        ? Integer.parseInt(name.replaceAll("\\D", "")) - (name.startsWith("U") ? 0 : 1)
                        : 0;
    }
}
