package io.cdckit.deserializers;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clashes of class order. Those that need other jars are in cdc-project-tests. */
class ClashesTest {
    @Test
    void acceptsMavensOrder() {
        assertThatCode(Clashes::refuse).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "debezium-connector-mysql, flink-connector-mysql-cdc",
        "mysql-binlog-connector-java, flink-connector-mysql-cdc",
        "debezium-core, flink-connector-debezium"
    })
    void namesAJarThatHidesTheConnectorsClasses(String first, String connector) throws Exception {
        List<URL> path = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            File file = new File(entry);
            path.add(file.getName().startsWith(first) ? 0 : path.size(), file.toURI().toURL());
        }
        try (var loader =
                new URLClassLoader(
                        path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            Method refuse = loader.loadClass(Clashes.class.getName()).getDeclaredMethod("refuse");
            refuse.setAccessible(true);

            assertThatThrownBy(() -> refuse.invoke(null))
                    .cause()
                    .hasMessageMatching(first + "-\\S+ clashes with " + connector + "-\\S+jar: .*");
        }
    }
}
