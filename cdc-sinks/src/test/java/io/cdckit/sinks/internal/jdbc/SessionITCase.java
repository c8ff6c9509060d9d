package io.cdckit.sinks.internal.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.cdckit.model.TableId;
import io.cdckit.testkit.LocalMySql;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;

class SessionITCase {
    @Test
    void aClosedStatementIsAPassingFaultOnlyIfItsConnectionWasLost() {
        try (Session session = new Session(LocalMySql.shared().database(), Session.Use.ROWS)) {
            assertThat(faultUnderALock(session, true)).isEqualTo(Fault.Kind.PASSING);
            assertThat(faultUnderALock(session, false)).isEqualTo(Fault.Kind.SET_UP);
        }
    }

    private static Fault.Kind faultUnderALock(Session session, boolean killed) {
        Session.Action work =
                () -> {
                    Statement statement = session.connection().createStatement();
                    if (killed) {
                        LocalMySql.shared()
                                .execute("KILL " + session.number("SELECT CONNECTION_ID()"));
                        assertThatThrownBy(() -> session.execute("DO 1"))
                                .isInstanceOf(SQLException.class);
                    }
                    statement.close();
                    statement.execute("DO 1");
                };
        SQLException error =
                catchThrowableOfType(
                        SQLException.class, () -> session.locked(new TableId("a", "b"), work));
        assertThat(error.getSQLState()).isEqualTo("S1009");
        return session.diagnose(error).kind();
    }
}
