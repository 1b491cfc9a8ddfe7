package io.clickhousex.query;

import io.clickhousex.advice.change.ChangeHazard;
import io.clickhousex.advice.change.design.EmptyViewHazard;
import io.clickhousex.advice.change.design.PartitionCountHazard;
import io.clickhousex.advice.change.design.ReplacingKeyHazard;
import io.clickhousex.advice.change.design.ViewColumnsHazard;
import io.clickhousex.advice.change.design.ViewGroupingHazard;
import io.clickhousex.advice.change.rows.ColumnLossHazard;
import io.clickhousex.advice.change.rows.DatabaseLossHazard;
import io.clickhousex.advice.change.rows.DuplicateHazard;
import io.clickhousex.advice.change.rows.PartRemovalHazard;
import io.clickhousex.advice.change.rows.RowEditHazard;
import io.clickhousex.advice.change.rows.TableLossHazard;
import io.clickhousex.advice.change.rows.TtlHazard;
import io.clickhousex.advice.change.users.ColumnUsersHazard;
import io.clickhousex.advice.change.users.DatabaseUsersHazard;
import io.clickhousex.advice.change.users.ReplacedColumnsHazard;
import io.clickhousex.advice.change.users.SwappedColumnsHazard;
import io.clickhousex.advice.change.users.TableUsersHazard;
import io.clickhousex.advice.change.values.InsertFitHazard;
import io.clickhousex.advice.change.values.InsertOrderHazard;
import io.clickhousex.advice.change.values.RetypeHazard;
import io.clickhousex.advice.change.values.ViewFitHazard;
import java.util.List;

/** Every hazard that a write is weighed for. Those that need only the catalogue come first, in case time runs out. */
final class StandardHazards {
    static final List<ChangeHazard<?>> ALL = List.of(
            new ColumnUsersHazard(),
            new TableUsersHazard(),
            new SwappedColumnsHazard(),
            new ReplacedColumnsHazard(),
            new DatabaseUsersHazard(),
            new ViewColumnsHazard(),
            new InsertOrderHazard(),
            new TableLossHazard(),
            new DatabaseLossHazard(),
            new ColumnLossHazard(),
            new PartRemovalHazard(),
            new EmptyViewHazard(),
            new RowEditHazard(),
            new TtlHazard(),
            new DuplicateHazard(),
            new RetypeHazard(),
            new InsertFitHazard(),
            new ViewFitHazard(),
            new ViewGroupingHazard(),
            new PartitionCountHazard(),
            new ReplacingKeyHazard());

    private StandardHazards() {}
}
