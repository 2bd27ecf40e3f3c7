package dev.muster.serial;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes a record or a class as one bit for each field, and then the fields whose bit is set: those that are not null,
 * zero or false. A field that an older layout lacks keeps its initial value in a class. In a record it is null, zero or
 * false, or empty if it is a list or map that is not {@code @Nullable}.
 *
 * <p>Each type has a {@linkplain CodecGenerator generated} subclass, which calls these methods for one field after the
 * other. They take the offset of the bitmap, and the field's position in the layout.
 */
public abstract class StructureCodec extends Codec {
    /**
     * What a generated subclass is constructed with.
     *
     * @param codecs by position in the layout; null for a field that the type has dropped
     */
    @SuppressWarnings("ArrayRecordComponent") // It is only carried, never compared.
    public record Parts(
            Class<?> type, Layout layout, @Nullable Codec[] codecs) {}

    private final Layout layout;
    private final @Nullable Codec[] codecs;
    private final int bitmapLength;
    /** By record component, its value if the layout lacks it. */
    private final @Nullable Object[] defaults;

    protected StructureCodec(Parts parts) {
        super(parts.type.isRecord()
                && Arrays.stream(parts.codecs).allMatch(codec -> codec == null || codec.immutable()));
        layout = parts.layout;
        codecs = parts.codecs;
        bitmapLength = Bytes.bitmapLength(codecs.length);
        defaults = parts.type.isRecord()
                ? Arrays.stream(parts.type.getRecordComponents())
                        .map(component -> layout.names().contains(component.getName()) ? null : defaultOf(component))
                        .toArray()
                : new Object[0];
    }

    private static @Nullable Object defaultOf(RecordComponent component) {
        Class<?> type = component.getType();
        if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
            return null;
        }
        return type == List.class ? List.of() : type == Map.class ? Map.of() : Array.get(Array.newInstance(type, 1), 0);
    }

    protected final @Nullable Object missing(int component) {
        return defaults[component];
    }

    protected final int writeBitmap(Bytes out) {
        int bitmap = out.at;
        out.makeRoom(bitmapLength);
        for (int i = 0; i < bitmapLength; i++) {
            out.array[out.at++] = 0;
        }
        return bitmap;
    }

    protected final int readBitmap(Bytes in) {
        in.at += bitmapLength;
        return in.at - bitmapLength;
    }

    protected final void writeObject(Bytes out, int bitmap, int position, @Nullable Object value) {
        if (value != null) {
            out.set(bitmap, position);
            requireNonNull(codecs[position]).write(value, out);
        }
    }

    protected final @Nullable Object readObject(Bytes in, int bitmap, int position) {
        return in.isSet(bitmap, position) ? requireNonNull(codecs[position]).read(in) : null;
    }

    protected final void writeLong(Bytes out, int bitmap, int position, long value) {
        if (value != 0) {
            out.set(bitmap, position);
            out.writeSigned(value);
        }
    }

    protected final long readLong(Bytes in, int bitmap, int position) {
        return in.isSet(bitmap, position) ? in.readSigned() : 0;
    }

    protected final void writeInt(Bytes out, int bitmap, int position, int value) {
        writeLong(out, bitmap, position, value);
    }

    protected final int readInt(Bytes in, int bitmap, int position) {
        return (int) readLong(in, bitmap, position);
    }

    protected final void writeBoolean(Bytes out, int bitmap, int position, boolean value) {
        writeObject(out, bitmap, position, value ? Boolean.TRUE : null);
    }

    protected final boolean readBoolean(Bytes in, int bitmap, int position) {
        return in.isSet(bitmap, position) && in.readUnsigned() != 0;
    }

    protected final void writeDouble(Bytes out, int bitmap, int position, double value) {
        writeObject(out, bitmap, position, Double.doubleToLongBits(value) == 0 ? null : value);
    }

    protected final double readDouble(Bytes in, int bitmap, int position) {
        return readObject(in, bitmap, position) instanceof Double value ? value : 0;
    }

    protected final void skip(Bytes in, int bitmap, int position) {
        if (in.isSet(bitmap, position)) {
            layout.parts().get(position).skip(in);
        }
    }
}
