/**
 * The Flink source behind {@link io.cdckit.source.MySqlCdc}. Not part of the API.
 *
 * <h2>How the stream is kept exact</h2>
 *
 * <p>The rule: each key's logged changes are sent from the point at which its chunk was read, and
 * none before.
 *
 * <ol>
 *   <li><b>Start.</b> The enumerator fixes a point in the log together with the definitions that
 *       held there. It then walks each table's key on the server to cut it into even chunks.
 *   <li><b>A chunk</b> is read in a short transaction that takes no row or table lock. {@code
 *       Bracket} finds the few logged transactions that the read may or may not have seen, and the
 *       rows they touch are taken from the log instead. So the chunk is exact at one known point.
 *       It is emitted between two checkpoints, so state never holds half of one. A table that
 *       cannot be cut up is the exception: if a restore finds it half sent, it is truncated
 *       downstream and sent again.
 *   <li><b>The log</b> is read by one reader, from the starting point, once a checkpoint has
 *       covered all chunks. With a single reader the order is certain anyway, and it does not wait.
 *       Each key range is then <em>ahead</em> of the log, <em>in step</em> with it, or
 *       <em>unread</em> ({@code TableCopy}). Only changes to keys in step are sent. The server says
 *       which range a key is in, unless it is made of integers and bytes.
 *   <li><b>DDL.</b> A chunk whose table no longer has its starting definition is left unread. The
 *       DDL reaches the stream through the log and applies to the chunks that were sent. Then the
 *       log's reader reads the unread ranges itself, and sends each chunk when the log is exactly
 *       at the chunk's point ({@code Recopier}).
 *   <li><b>Copying again</b> is the same, with the whole table unread. It is the one remedy for all
 *       that the log does not tell: a table that joins the pattern, DDL that computes values or
 *       moves rows, DDL that a chunk ahead of the log could not see, a cascade that a replica
 *       cannot repeat, and a failover before the log has caught up with the chunks. A replica has
 *       moved on past the rows that were left to a copy, so a replay must come to that copy too.
 *   <li><b>Restores.</b> Every batch carries the state that holds after it, down to a row within a
 *       transaction, and a lost connection resumes from that state just as a restore does. A sink
 *       outside Flink may hold rows from a chunk that was later read again. So after a restore,
 *       keys whose delete is not sent are reported as {@code Mark.StaleRow}; and each copy has an
 *       id, by which a replica knows a start with no checkpoint at all.
 *   <li><b>XA</b> rows are sent where they commit, and found again in the log if need be ({@code
 *       LogStream}). <b>Failover</b> goes by the GTID set, which the state holds beside the offset.
 * </ol>
 */
@NullMarked
package io.cdckit.source.internal;

import org.jspecify.annotations.NullMarked;
