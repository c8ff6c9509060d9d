package io.cdckit.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseTest {

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:mysql://db:3307/shop?user=cdc&password=s3cret | s3cret",
                "jdbc:mysql://db:3307/shop?PASSWORD=s3cret%26%25&user=cdc | s3cret&%",
                "jdbc:mysql://db:3307/shop?user=cdc&password=s3cret@home/100% | s3cret@home/100%",
                "jdbc:mysql://cdc:s3cret@db:3307/shop | s3cret",
                "mysql+pymysql://cdc:s3cret@db:3307/shop | s3cret",
                "MySQL://cdc:s3cret+@/:#@db:3307/shop | s3cret+@/:#"
            })
    void passwordIsTakenOutOfTheUrl(String url, String password) {
        Database database = Database.at(url);
        assertThat(database.password().resolve()).isEqualTo(password);
        assertThat(database.url()).isEqualTo("jdbc:mysql://db:3307/shop");
        assertThat(database).hasToString("cdc@db:3307");
        assertThat(database.password()).hasToString("***");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:oracle://db?password=s3cret",
                "jdbc:mysql://(host=db,password=s3cret)/shop",
                "jdbc:mysql://cdc:s3cret?x@db",
                "jdbc:mysql://cdc:123?s3cret@db",
                "jdbc:mysql://db/shop;password=s3cret",
                "jdbc:mysql://db/shop&password=s3cret",
                "jdbc:mysql://db:99999?password=s3cret"
            })
    void badUrlIsRefusedWithoutBeingQuoted(String url) {
        assertThatThrownBy(() -> Database.at(url))
                .hasMessageContaining("jdbc:mysql://host:3306")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void otherOptionsReachTheDriverAndSecretOnesStayHidden() {
        Database database =
                Database.at(
                        " jdbc:mysql://[::1]?tcpKeepAlive=true&trustCertificateKeyStorePassword=x ");
        assertThat(database.url()).isEqualTo("jdbc:mysql://[::1]?tcpKeepAlive=true");
        assertThat(database.host()).isEqualTo("::1");
        assertThat(database.port()).isEqualTo(3306);
        assertThat(database.driverOptions()).containsEntry("trustCertificateKeyStorePassword", "x");
    }

    @ParameterizedTest
    @CsvSource({
        "jdbc:mysql://db, PREFERRED",
        "jdbc:mysql://db?sslMode=verify_identity, VERIFY_IDENTITY",
        "jdbc:mysql://db?useSSL=false, DISABLED",
        "jdbc:mysql://db?useSSL=true&requireSSL=true, REQUIRED",
        "jdbc:postgresql://db/x?sslmode=require, REQUIRED",
        "jdbc:postgresql://db/x?sslmode=verify-full&sslrootcert=/ca.pem, VERIFY_IDENTITY"
    })
    void tlsInTheUrlBecomesTheOneSetting(String url, Tls.Mode mode) {
        assertThat(Database.at(url).tls().mode()).isEqualTo(mode);
        assertThat(Database.at(url).url()).doesNotContain("?");
    }

    @Test
    void tlsIsPreferredUnlessTheJvmsAuthoritiesAreAskedFor() {
        Database database = Database.at("jdbc:postgresql://db/x");
        assertThat(database.tls()).isEqualTo(Tls.preferred());
        assertThat(database.tls(Tls.verifyIdentity()).driverOptions())
                .containsEntry("sslmode", "verify-full")
                .containsEntry("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }

    @Test
    void secretsAreReadWhenNeeded(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("password");
        Secret secret = Secret.fromFile(file);
        assertThatThrownBy(secret::resolve)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(file.toString());
        Files.writeString(file, " 密 \r\n");
        assertThat(secret.resolve()).isEqualTo(" 密 ");
        assertThat(Secret.fromEnv("PATH").resolve()).isEqualTo(System.getenv("PATH"));
        assertThatThrownBy(Secret.fromEnv("CDC_NO_SUCH")::resolve)
                .hasMessageContaining("CDC_NO_SUCH is not set");
    }
}
