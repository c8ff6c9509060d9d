package io.cdckit.connect.internal;

import io.cdckit.connect.Database;
import io.cdckit.connect.ServerIds;
import io.cdckit.connect.StartMode;
import io.cdckit.connect.TablePattern;
import java.io.Serializable;

/** What either entrance reads, and from where. */
public record SourceSettings(
        Database database, TablePattern tables, StartMode start, ServerIds serverIds)
        implements Serializable {}
