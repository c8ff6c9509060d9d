package io.cdckit.source.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.shyiko.mysql.binlog.network.Authenticator;
import com.github.shyiko.mysql.binlog.network.ClientCapabilities;
import com.github.shyiko.mysql.binlog.network.protocol.GreetingPacket;
import com.github.shyiko.mysql.binlog.network.protocol.PacketChannel;
import com.github.shyiko.mysql.binlog.network.protocol.command.ByteArrayCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.QueryCommand;
import com.github.shyiko.mysql.binlog.network.protocol.command.SSLRequestCommand;
import io.cdckit.connect.Database;
import io.cdckit.connect.Tls;
import io.cdckit.connect.internal.TlsSupport;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Arrays;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/** Logs in as a replica, through the binlog client, and asks for the binlog. */
public final class Dump {
    /** The largest offset that a request can name. */
    static final long LARGEST_OFFSET = 0xFFFFFFFFL;

    private static final Duration HEARTBEAT = Duration.ofMillis(250);
    private static final int CONNECT_MILLIS = 10_000;
    private static final int SILENCE_MILLIS = 60_000;

    private final Socket wire;
    private final PacketChannel channel;
    private final int replicaId;
    private Socket socket;

    /** Connects a socket, which stays the caller's to abort, to the server with this UUID. */
    public Dump(Socket wire, Database database, int replicaId, String serverUuid)
            throws IOException {
        this.wire = wire;
        this.socket = wire;
        this.replicaId = replicaId;
        wire.connect(new InetSocketAddress(database.host(), database.port()), CONNECT_MILLIS);
        wire.setSoTimeout(SILENCE_MILLIS);
        wire.setTcpNoDelay(true);
        channel = new PacketChannel(wire);
        logIn(database);
        if (!serverUuid().equals(serverUuid)) {
            throw new ConnectException(database + " leads to more than one server");
        }
        // With a UUID of its own, the connection displaces no replica that has the same id. The
        // write timeout lets it outlast a stalled sink.
        channel.write(
                new QueryCommand(
                        ("SET @source_binlog_checksum = 'NONE', @master_binlog_checksum = 'NONE',"
                                        + " @source_heartbeat_period = %1$s, @master_heartbeat_period = %1$s,"
                                        + " @replica_uuid = '%2$s', @slave_uuid = '%2$s',"
                                        + " net_write_timeout = 2000000")
                                .formatted(HEARTBEAT.toNanos(), UUID.randomUUID())));
        reply();
    }

    private void logIn(Database database) throws IOException {
        GreetingPacket greeting = new GreetingPacket(reply());
        Tls.Mode mode = database.tls().mode();
        boolean offered = (greeting.getServerCapabilities() & ClientCapabilities.SSL) != 0;
        if (mode != Tls.Mode.DISABLED && (offered || mode != Tls.Mode.PREFERRED)) {
            if (!offered) {
                throw new SSLException("The server does not support SSL");
            }
            SSLRequestCommand request = new SSLRequestCommand();
            request.setCollation(greeting.getServerCollation());
            channel.write(request);
            SSLSocket secure = secure(database);
            channel.upgradeToSSL(ignored -> secure, null);
            socket = secure;
        }
        new Authenticator(greeting, channel, null, database.user(), database.password().resolve())
                .authenticate();
        channel.authenticationComplete();
    }

    private SSLSocket secure(Database database) throws IOException {
        Tls tls = database.tls();
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    null,
                    tls.mode().verifies()
                            ? TlsSupport.trustManagers(tls)
                            : new TrustManager[] {new AnyCertificate()},
                    null);
            SSLSocket secure =
                    (SSLSocket)
                            context.getSocketFactory()
                                    .createSocket(wire, database.host(), database.port(), true);
            if (tls.mode() == Tls.Mode.VERIFY_IDENTITY) {
                SSLParameters parameters = secure.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                secure.setSSLParameters(parameters);
            }
            return secure;
        } catch (GeneralSecurityException e) {
            throw new SSLException(e);
        }
    }

    private String serverUuid() throws IOException {
        channel.write(new QueryCommand("SELECT @@server_uuid"));
        for (int i = 0; i < 3; i++) {
            reply(); // the number of columns, the column, and the end of the columns
        }
        ByteReader row = new ByteReader(reply());
        reply();
        return row.text(row.packed());
    }

    private byte[] reply() throws IOException {
        byte[] packet = channel.read();
        if (packet[0] == (byte) 0xFF) {
            throw PacketStream.refusal(Arrays.copyOfRange(packet, 1, packet.length));
        }
        return packet;
    }

    /** The events from an offset on, or from the file's start if the offset is too large. */
    public InputStream from(LogOffset start) throws IOException {
        byte[] file = start.file().getBytes(UTF_8);
        return request(
                command(0x12, file.length)
                        .putInt(start.offset() > LARGEST_OFFSET ? 4 : (int) start.offset())
                        .putShort((short) 0)
                        .putInt(replicaId)
                        .put(file));
    }

    /** The events of all transactions that are not in a set. */
    public InputStream after(String gtids) throws IOException {
        byte[] set = GtidSet.parse(gtids).encode();
        return request(
                command(0x1E, set.length)
                        .putShort((short) 0)
                        .putInt(replicaId)
                        .putInt(0) // no file name
                        .putLong(4)
                        .putInt(set.length)
                        .put(set));
    }

    private static ByteBuffer command(int code, int variablePart) {
        return ByteBuffer.allocate(32 + variablePart)
                .order(ByteOrder.LITTLE_ENDIAN)
                .put((byte) code);
    }

    private InputStream request(ByteBuffer command) throws IOException {
        channel.write(new ByteArrayCommand(Arrays.copyOf(command.array(), command.position())));
        return new PacketStream(socket.getInputStream(), wire.getInputStream());
    }

    /** For the modes that encrypt without asking who the server is. */
    private static final class AnyCertificate implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String algorithm) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String algorithm) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
