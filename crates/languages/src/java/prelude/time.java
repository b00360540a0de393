package java.time;

import java.io.Serializable;
import java.time.temporal.*;

public final class Duration implements TemporalAmount, Comparable<Duration>, Serializable {
    public static final Duration ZERO;
    public static Duration between(Object start, Object end);
    public static Duration ofDays(long days);
    public static Duration ofHours(long hours);
    public static Duration ofMillis(long millis);
    public static Duration ofMinutes(long minutes);
    public static Duration ofNanos(long nanos);
    public static Duration ofSeconds(long... seconds);
    public long getSeconds();
    public long toMillis();
    public long toNanos();
}

abstract class Moment<Self> implements Temporal, Comparable<Self>, Serializable {
    public static Self now(Object... clock);
    public static Self of(Object... any);
    public static Self parse(Object... any);
    public String format(Object formatter);
    public Self minus(Object... any);
    public Self minusDays(long days);
    public Self plus(Object... any);
    public Self plusDays(long days);
    public Self plusSeconds(long seconds);
    public Instant toInstant(Object... offset);
}

public final class Instant extends Moment<Instant> {
    public static Instant ofEpochMilli(long millis);
    public static Instant ofEpochSecond(long... seconds);
    public long getEpochSecond();
    public long toEpochMilli();
}

public final class LocalDate extends Moment<LocalDate> {}
public final class LocalDateTime extends Moment<LocalDateTime> {}
public final class LocalTime extends Moment<LocalTime> {}
public final class OffsetDateTime extends Moment<OffsetDateTime> {}
public final class ZonedDateTime extends Moment<ZonedDateTime> {}
