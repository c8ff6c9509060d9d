package io.cdckit.connect.internal;

import io.cdckit.connect.SetupException;
import io.cdckit.connect.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;

/** Puts one {@link Tls} setting into the terms of each client library. */
public final class TlsSupport {
    /** A trust store must have a password. This one guards only public certificates. */
    public static final String STORE_PASSWORD = "public";

    private static final Map<List<Certificate>, Path> STORES = new HashMap<>();

    private TlsSupport() {}

    /** Properties for Connector/J. */
    public static Map<String, String> mysqlProperties(Tls tls) {
        Map<String, String> properties = new HashMap<>();
        properties.put("sslMode", tls.mode().name());
        // Without TLS, caching_sha2_password needs the server's key after each server restart.
        properties.put("allowPublicKeyRetrieval", "true");
        if (tls.caFile() != null) {
            properties.put(
                    "trustCertificateKeyStoreUrl", trustStoreFile(tls.caFile()).toUri().toString());
            properties.put("trustCertificateKeyStorePassword", STORE_PASSWORD);
        }
        return properties;
    }

    /** Properties for PostgreSQL's driver. */
    public static Map<String, String> postgresProperties(Tls tls) {
        Map<String, String> properties = new HashMap<>();
        properties.put(
                "sslmode",
                switch (tls.mode()) {
                    case DISABLED -> "disable";
                    case PREFERRED -> "prefer";
                    case REQUIRED -> "require";
                    case VERIFY_CA -> "verify-ca";
                    case VERIFY_IDENTITY -> "verify-full";
                });
        if (tls.caFile() != null) {
            properties.put("sslrootcert", tls.caFile());
        } else if (tls.mode().verifies()) {
            properties.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        }
        return properties;
    }

    /** What checks a server's certificate, in a mode that {@link Tls.Mode#verifies()}. */
    public static TrustManager[] trustManagers(Tls tls) throws GeneralSecurityException {
        TrustManagerFactory factory =
                TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        try {
            factory.init(tls.caFile() == null ? null : store(authorities(tls.caFile())));
        } catch (IOException e) {
            throw new GeneralSecurityException(e);
        }
        return factory.getTrustManagers();
    }

    /** A JKS file with the certificates of a PEM file. It lasts as long as the JVM. */
    public static synchronized Path trustStoreFile(String caFile) {
        List<Certificate> authorities = authorities(caFile);
        Path file = STORES.get(authorities);
        if (file != null && Files.exists(file)) {
            return file;
        }
        try {
            file = Files.createTempFile("cdckit-ca-", ".jks");
            file.toFile().deleteOnExit();
            try (OutputStream out = Files.newOutputStream(file)) {
                store(authorities).store(out, STORE_PASSWORD.toCharArray());
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new SetupException("A trust store cannot be written to java.io.tmpdir: " + e, e);
        }
        STORES.put(authorities, file);
        return file;
    }

    private static List<Certificate> authorities(String caFile) {
        try (InputStream in = Files.newInputStream(Path.of(caFile))) {
            List<Certificate> found =
                    List.copyOf(CertificateFactory.getInstance("X.509").generateCertificates(in));
            if (found.isEmpty()) {
                throw new CertificateException("The file is empty");
            }
            return found;
        } catch (IOException | CertificateException e) {
            throw new SetupException(
                    "The CA file %s cannot be read (%s). Name a PEM file of certificates that"
                                    .formatted(caFile, e)
                            + " exists on every machine of the job.",
                    e);
        }
    }

    private static KeyStore store(List<Certificate> authorities)
            throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        for (Certificate authority : authorities) {
            store.setCertificateEntry("ca" + store.size(), authority);
        }
        return store;
    }
}
