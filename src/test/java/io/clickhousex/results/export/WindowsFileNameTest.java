package io.clickhousex.results.export;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WindowsFileNameTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "why?.csv",
                "a*.csv",
                "a<b.csv",
                "a|b.csv",
                "\"a\".csv",
                "nul.csv",
                "NUL .csv",
                "Con.tar.csv",
                "a/aux.tsv",
                "prn/a.csv",
                "com1.csv",
                "LPT².csv",
                "conout$.csv",
                "a./b.csv",
                "a /b.csv",
                ".. /b.csv",
                ".../b.csv"
            })
    void aNameThatWindowsRefusesOrChangesIsRefused(String name) {
        assertThatThrownBy(() -> ExportFolder.requireFitForWindows(name)).hasMessageContaining("Choose another 'file'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null.csv", "console.csv", "com10.csv", "a.nul.csv", "./a b/c.d.csv", ".hidden/é (1).csv"})
    void aNameThatOnlyResemblesAReservedOneIsAccepted(String name) {
        assertThatCode(() -> ExportFolder.requireFitForWindows(name)).doesNotThrowAnyException();
    }
}
