package io.cdckit.ddl;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Strings;
import io.cdckit.model.TableDefinition;
import io.cdckit.model.TableId;
import io.cdckit.model.internal.ModelBytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** A catalog's stored form: a version, the databases, and each table deflated. */
final class CatalogBytes {
    private static final int VERSION = 1;

    private CatalogBytes() {}

    static byte[] write(Tracked tracked) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeInt(VERSION);
            out.writeBoolean(tracked.complete);
            out.writeInt(tracked.databases.size());
            for (var database : tracked.databases.entrySet()) {
                out.writeUTF(database.getKey());
                out.writeUTF(Strings.nullToEmpty(database.getValue()));
            }
            out.writeInt(tracked.tables.size());
            for (Map.Entry<TableId, Tracked.Entry> table : tracked.tables.entrySet()) {
                out.writeUTF(table.getKey().database());
                out.writeUTF(table.getKey().table());
                byte[] encoded = encoded(table.getValue());
                out.writeInt(encoded.length);
                out.write(encoded);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static byte[] encoded(Tracked.Entry entry) throws IOException {
        byte[] encoded = entry.encoded;
        if (encoded == null) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            if (entry.definition != null) {
                try (OutputStream out = new DeflaterOutputStream(bytes)) {
                    out.write(ModelBytes.toBytes(entry.definition));
                }
            }
            encoded = bytes.toByteArray();
            entry.encoded = encoded;
        }
        return encoded;
    }

    private static TableDefinition decoded(byte[] encoded) throws IOException {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(encoded))) {
            return ModelBytes.fromBytes(TableDefinition.class, in.readAllBytes());
        }
    }

    static Tracked read(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            int version = in.readInt();
            checkArgument(
                    version == VERSION,
                    "The stored table definitions have format version %s, and this CDC Kit reads version %s. Restore with the release that wrote them, or a newer one.",
                    version,
                    VERSION);
            Tracked tracked = new Tracked(in.readBoolean());
            for (int i = in.readInt(); i > 0; i--) {
                tracked.putDatabase(in.readUTF(), Strings.emptyToNull(in.readUTF()));
            }
            for (int i = in.readInt(); i > 0; i--) {
                TableId table = new TableId(in.readUTF(), in.readUTF());
                int size = in.readInt();
                checkArgument(
                        size >= 0 && size <= in.available(),
                        "The stored table definitions are cut off.");
                byte[] encoded = in.readNBytes(size);
                tracked.put(table, size == 0 ? null : decoded(encoded)).encoded = encoded;
            }
            return tracked;
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "The stored table definitions cannot be read: " + e, e);
        }
    }
}
