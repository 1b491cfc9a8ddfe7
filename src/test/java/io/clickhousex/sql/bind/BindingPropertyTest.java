package io.clickhousex.sql.bind;

import static org.assertj.core.api.Assertions.assertThat;

import io.clickhousex.sql.StatementSender;
import io.clickhousex.sql.lex.SqlQuoting;
import io.clickhousex.testing.RunSize;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Random values come back from the engine as they went in. */
class BindingPropertyTest {
    private static final List<String> PIECES = List.of(
            "'",
            "\"",
            "`",
            "\\",
            "\\N",
            "\\x41",
            "\t",
            "\n",
            "\r",
            "\0",
            "\b",
            "$$",
            "--",
            "/*",
            "%(a)s",
            "{a:Int8}",
            "‘",
            "’",
            "é",
            "😀",
            "NULL",
            ",",
            "]",
            " ",
            ";",
            "&",
            "+",
            "a");
    private final Random random = new Random(RunSize.seed(1));
    private final int count = RunSize.count(25, 1_000);

    @Test
    void boundTextArrivesUnchanged() {
        for (int i = 0; i < count; i++) {
            String text = "x".repeat(random.nextInt(2))
                    + random.ints(1 + random.nextInt(5), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(Collectors.joining());
            String row = StatementSender.read(
                    "SELECT hex(%(s)s), hex({s:String}), hex({s:Nullable(String)}), hex({l:Array(String)}[1]), hex(%(l)s[1]),"
                            + " hex(({t:Tuple(String)}).1), hex(mapKeys({m:Map(String, String)})[1]), hex(%(m)s[%(s)s])",
                    Map.of("s", text, "l", List.of(text), "t", List.of(text), "m", Map.of(text, text)));
            assertThat(row.split("\t", -1)).as(text).hasSize(8).containsOnly(StatementSender.hex(text));
        }
    }

    @Test
    void boundIdentifiersArriveUnchanged() {
        for (int i = 0; i < count; i++) {
            String name =
                    "n" + random.ints(4, 0, PIECES.size()).mapToObj(PIECES::get).collect(Collectors.joining());
            assertThat(SqlQuoting.unquoted(SqlQuoting.identifier(name))).isEqualTo(name);
            assertThat(StatementSender.read(
                            "SELECT {n:Identifier} FROM (SELECT 7 AS " + SqlQuoting.identifier(name) + ")",
                            Map.of("n", name)))
                    .as(name)
                    .isEqualTo("7");
        }
    }

    @Test
    void floatsKeepEveryBit() {
        for (int i = 0; i < count; i++) {
            double wide = random.nextGaussian() * Math.pow(10, random.nextInt(600) - 300);
            float narrow = (float) (random.nextGaussian() * Math.pow(10, random.nextInt(60) - 30));
            assertThat(StatementSender.read(
                            "SELECT reinterpretAsInt64(toFloat64(%(w)s)), reinterpretAsInt64({w:Float64}), reinterpretAsInt64({l:Array(Float64)}[1]), reinterpretAsInt32({n:Float32})",
                            Map.of("w", wide, "l", List.of(wide), "n", narrow)))
                    .as("%s and %s", wide, narrow)
                    .isEqualTo((Double.doubleToLongBits(wide) + "\t").repeat(3) + Float.floatToIntBits(narrow));
        }
    }

    @Test
    void momentsKeepTheirInstant() {
        for (int i = 0; i < count; i++) {
            long micros = random.nextLong(-2_200_000_000_000_000L, 10_400_000_000_000_000L);
            String text = Instant.EPOCH
                    .plus(Duration.of(micros, ChronoUnit.MICROS))
                    .atOffset(ZoneOffset.ofHours(random.nextInt(-12, 13)))
                    .toString();
            assertThat(StatementSender.read(
                            "SELECT toUnixTimestamp64Micro({t:DateTime64(6)}), toUnixTimestamp64Micro({l:Array(DateTime64(6, 'Asia/Tokyo'))}[1])",
                            Map.of("t", text, "l", List.of(text))))
                    .as(text)
                    .isEqualTo(micros + "\t" + micros);
        }
    }

    @Test
    void numbersKeepEveryDigit() {
        for (int i = 0; i < count; i++) {
            BigInteger whole = new BigInteger(1 + random.nextInt(250), random)
                    .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
            BigDecimal decimal = new BigDecimal(whole, random.nextInt(40));
            String[] row = StatementSender.read(
                            "SELECT %(w)s, {w:Int256}, %(d)s, {d:Decimal256(" + decimal.scale() + ")}",
                            Map.of("w", whole, "d", decimal))
                    .split("\t", -1);
            assertThat(List.of(row[0], row[1])).containsOnly(whole.toString());
            assertThat(new BigDecimal(row[2])).isEqualByComparingTo(decimal);
            assertThat(new BigDecimal(row[3])).isEqualByComparingTo(decimal);
        }
    }
}
