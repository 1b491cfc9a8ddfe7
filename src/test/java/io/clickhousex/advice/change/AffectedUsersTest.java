package io.clickhousex.advice.change;

import static io.clickhousex.advice.change.ChangeLab.count;
import static io.clickhousex.advice.change.ChangeLab.fails;
import static io.clickhousex.advice.change.ChangeLab.findings;
import static io.clickhousex.advice.change.ChangeLab.harm;
import static io.clickhousex.advice.change.ChangeLab.note;
import static io.clickhousex.advice.change.ChangeLab.run;
import static io.clickhousex.advice.change.ChangeLab.value;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.clickhousex.testing.Login;
import io.clickhousex.testing.NewerServer;
import io.clickhousex.testing.OwnLogins;
import io.clickhousex.testing.TestClickHouse;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is said to break is tried after the change, and so is what is not named. */
@OwnLogins
@NewerServer
@ExtendWith(ChangeLab.class)
class AffectedUsersTest {
    private static final TestClickHouse SERVER = TestClickHouse.shared();
    private static final String INSERT = "INSERT INTO src VALUES (1, 2, 3, 4, 5)";

    @BeforeEach
    void build() {
        run(
                "CREATE TABLE src (id UInt32, amount UInt32, tag UInt32, spare UInt32, indexed UInt32, INDEX ix indexed TYPE minmax) ENGINE = MergeTree ORDER BY id",
                "CREATE TABLE other (id UInt32, spare UInt32) ENGINE = Memory",
                "CREATE TABLE sums (id UInt32, total AggregateFunction(sum, UInt32)) ENGINE = AggregatingMergeTree ORDER BY id",
                "CREATE MATERIALIZED VIEW mv TO sums AS SELECT id, sumState(amount) AS total FROM src GROUP BY id",
                "CREATE VIEW tagged AS SELECT s.tag, o.spare AS extra FROM src AS s JOIN other AS o ON o.id = s.id");
    }

    @Test
    void renamingAColumnThatAMaterialisedViewReadsBreaksInserts() {
        String rename = "ALTER TABLE src RENAME COLUMN amount TO sum";
        assertThat(harm(rename))
                .isEqualTo("lab.src.amount is used by lab.mv (materialized view: inserts into lab.src would fail).");
        run(rename);
        assertThat(fails(INSERT)).isTrue();
    }

    @Test
    void aColumnOfTheSameNameInAnotherTableIsNoUse() {
        String rename = "ALTER TABLE src RENAME COLUMN spare TO free";
        assertThat(note(rename)).isEmpty();
        run(rename, INSERT, "SELECT * FROM tagged");
    }

    @Test
    void viewsAndDictionariesBreakWhileInsertsGoOn() {
        run(
                "CREATE VIEW above AS SELECT * FROM tagged",
                "CREATE VIEW asked AS SELECT id FROM src WHERE tag = {tag:UInt32}",
                "CREATE DICTIONARY tags (id UInt32, tag UInt32) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 'src' USER 'admin' PASSWORD '"
                        + Login.PASSWORD + "')) LAYOUT(HASHED()) LIFETIME(0)",
                "SYSTEM RELOAD DICTIONARY tags");
        String rename = "ALTER TABLE src RENAME COLUMN tag TO label";
        assertThat(note(rename))
                .contains(
                        "lab.tagged (view: reads would fail)",
                        "lab.above (view: reads",
                        "lab.asked (parameterised view: reads",
                        "lab.tags (dictionary: it could not load)")
                .doesNotContain("lab.mv");
        run(rename, INSERT);
        assertThat(List.of(
                        "SELECT * FROM tagged",
                        "SELECT * FROM above",
                        "SELECT * FROM asked(tag = 1)",
                        "SYSTEM RELOAD DICTIONARY tags"))
                .allMatch(ChangeLab::fails);
    }

    @Test
    void aNewTypeBreaksInsertsOnlyWhereTheViewNoLongerFits() {
        assertThat(note("ALTER TABLE src MODIFY COLUMN tag UInt64"))
                .isEqualTo("lab.src.tag is used by lab.tagged (view: it would still run).");
        assertThat(note("ALTER TABLE src MODIFY COLUMN amount UInt32 COMMENT 'Cents'"))
                .isEmpty();
        run("ALTER TABLE src MODIFY COLUMN tag UInt64", INSERT, "SELECT * FROM tagged");

        String widen = "ALTER TABLE src MODIFY COLUMN amount UInt64";
        assertThat(harm(widen))
                .contains("inserts into lab.src would fail: Conversion from AggregateFunction(sum, UInt64)");
        run(widen);
        assertThat(fails(INSERT)).isTrue();
    }

    @Test
    void aRenamedColumnThatIsFilledByNameLosesItsValuesInSilence() {
        run(
                "CREATE TABLE copy AS src",
                "CREATE MATERIALIZED VIEW star TO copy AS SELECT * FROM src",
                "CREATE TABLE buffered AS copy ENGINE = Buffer(lab, copy, 1, 99, 99, 99, 99, 99999, 99999)");
        assertThat(harm("ALTER TABLE src RENAME COLUMN spare TO free"))
                .contains("lab.star (materialized view: it would store defaults for it)");
        assertThat(harm("ALTER TABLE copy RENAME COLUMN tag TO label"))
                .contains(
                        "lab.star (materialized view: it fills it by name",
                        "lab.buffered (Buffer table: values inserted there would be lost)");
        run("ALTER TABLE src RENAME COLUMN spare TO free", "ALTER TABLE copy RENAME COLUMN tag TO label", INSERT);
        assertThat(value("SELECT amount, label, spare FROM copy")).isEqualTo("2\t0\t0");
    }

    @Test
    void aDroppedColumnNamesItsIndexAndItsRows() {
        run(INSERT);
        assertThat(harm("ALTER TABLE src DROP COLUMN indexed"))
                .contains("is used by the index ix.", "removes indexed from 1 of 1 rows");
        assertThat(harm("ALTER TABLE src DROP COLUMN amount")).contains("ClickHouse refuses the drop");
        assertThat(List.of("ALTER TABLE src DROP COLUMN indexed", "ALTER TABLE src DROP COLUMN amount"))
                .allMatch(ChangeLab::fails);
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE sums", "RENAME TABLE sums TO totals", "DETACH TABLE sums"})
    void aViewWithoutItsTargetBreaksInserts(String sql) {
        assertThat(harm(sql)).contains("lab.mv (materialized view: inserts into lab.src would fail)");
        run(sql);
        assertThat(fails(INSERT)).isTrue();
        run(sql.startsWith("DETACH") ? "ATTACH TABLE sums" : "SELECT 1");
    }

    @Test
    void aRenamedSourceNoLongerFeedsItsViewEvenIfAnotherTakesItsName() {
        assertThat(harm("RENAME TABLE src TO old"))
                .contains(
                        "lab.mv (materialized view: it would get no more rows)", "lab.tagged (view: reads would fail)");
        run("CREATE TABLE fresh AS src");
        assertThat(note("EXCHANGE TABLES src AND fresh")).isEmpty();
        run("EXCHANGE TABLES src AND fresh", INSERT);
        assertThat(count("sums")).isOne();

        String swap = "RENAME TABLE src TO old, fresh TO src";
        assertThat(harm(swap))
                .contains("it would get no more rows, which EXCHANGE TABLES avoids")
                .doesNotContain("tagged");
        run(swap, "TRUNCATE sums", INSERT, INSERT.replace("src", "old"));
        assertThat(count("sums")).isZero();
    }

    @Test
    void anExchangeForATableThatLacksAColumnBreaksItsUsers() {
        assertThat(harm("EXCHANGE TABLES other AND src"))
                .contains(
                        "lab.src.amount is used by lab.mv (materialized view: inserts into lab.src would fail). other lacks it.");
        run("EXCHANGE TABLES other AND src");
        assertThat(fails("INSERT INTO src VALUES (1, 2)")).isTrue();
    }

    @Test
    void theViewsOfARenamedDatabaseLoseTheirTables() {
        assertThat(harm("RENAME DATABASE lab TO lab_renamed"))
                .contains("lab.mv (materialized view", "lab.tagged (view: reads would fail)");
        SERVER.execute("RENAME DATABASE lab TO lab_renamed");
        try {
            assertThatThrownBy(() -> SERVER.query("SELECT * FROM lab_renamed.tagged"))
                    .hasMessageContaining("lab does not exist");
        } finally {
            SERVER.execute("DROP DATABASE lab_renamed");
        }
    }

    @Test
    void aTableThatAViewJoinsIsNeededByEveryInsert() {
        run(
                "CREATE VIEW lookup AS SELECT id FROM other",
                "CREATE MATERIALIZED VIEW joined ENGINE = Memory AS SELECT id FROM src WHERE id IN (SELECT id FROM lookup)");
        assertThat(harm("RENAME TABLE other TO gone"))
                .contains("lab.joined (materialized view: inserts into lab.src would fail)");
        run("RENAME TABLE other TO gone");
        assertThat(fails(INSERT)).isTrue();
    }

    @Test
    void aReplacedTableBreaksTheUsersOfTheColumnsThatItLacks() {
        assertThat(findings(
                        "CREATE OR REPLACE TABLE src (id INT UNSIGNED, amount UInt32, tag DEFAULT id) ENGINE = Memory"))
                .isEmpty();
        String replace = "CREATE OR REPLACE TABLE src ENGINE = Memory AS SELECT id, tag FROM src";
        assertThat(harm(replace))
                .isEqualTo(
                        "lab.src.amount is used by lab.mv (materialized view: inserts into lab.src would fail). The new definition lacks it.");
        run(replace);
        assertThat(fails("INSERT INTO src VALUES (1, 2)")).isTrue();
    }

    @Test
    void aReplacedViewBreaksTheUsersOfTheColumnsThatItLacks() {
        run("CREATE VIEW above AS SELECT tag FROM tagged");
        assertThat(findings("CREATE OR REPLACE VIEW tagged AS SELECT tag FROM src"))
                .isEmpty();
        String replace = "CREATE OR REPLACE VIEW tagged AS SELECT tag AS label FROM src";
        assertThat(findings(replace))
                .containsExactly(
                        "lab.tagged.tag is used by lab.above (view: reads would fail). The new definition lacks it.");
        run(replace);
        assertThat(fails("SELECT * FROM above")).isTrue();
    }

    @Test
    void aViewAboveOneThatANewTypeBreaksIsBrokenToo() {
        run(
                "CREATE VIEW summed AS SELECT sum(spare) AS total FROM src",
                "CREATE VIEW above AS SELECT total FROM summed");
        String retype = "ALTER TABLE src MODIFY COLUMN spare String";
        assertThat(note(retype)).contains("lab.above (view: reads would fail)");
        run(retype);
        assertThat(fails("SELECT * FROM above")).isTrue();
    }

    @Test
    void aParameterisedViewIsNotCalledBrokenForAnArgumentThatNobodyGave() {
        run(
                "CREATE TABLE codes (code String) ENGINE = Memory",
                "CREATE VIEW asked AS SELECT 1 FROM codes WHERE code = {code:String}");
        String retype = "ALTER TABLE codes MODIFY COLUMN code UInt16";
        assertThat(note(retype)).contains("whether it would still run was not measured");
        run(retype, "SELECT * FROM asked(code = '7')");
    }

    @Test
    void aDictionaryThatCannotLoadBreaksTheInsertsThatLookInIt() {
        run(
                "CREATE DICTIONARY spares (id UInt32, spare UInt32) PRIMARY KEY id SOURCE(CLICKHOUSE(TABLE 'other' USER 'admin' PASSWORD '"
                        + Login.PASSWORD + "')) LAYOUT(HASHED()) LIFETIME(0)",
                "CREATE MATERIALIZED VIEW looked ENGINE = Memory AS SELECT dictGet('lab.spares', 'spare', id) AS found FROM src");
        String rename = "ALTER TABLE other RENAME COLUMN spare TO free";
        assertThat(harm(rename))
                .contains("lab.spares (dictionary: it could not load, so inserts into lab.src would fail");
        run(rename);
        assertThat(fails(INSERT)).isTrue();
    }

    @Test
    void aMistypedColumnIsNotPassedAsHarmless() {
        assertThat(note("ALTER TABLE src MODIFY COLUMN amuont UInt8"))
                .isEqualTo("Not measured: lab.src has no column named amuont.");
        assertThat(note("ALTER TABLE src MODIFY COLUMN IF EXISTS amuont UInt8")).isEmpty();
    }
}
