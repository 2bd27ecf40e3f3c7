package dev.muster.log.read;

import dev.muster.log.RecordLine;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The line with the highest {@code seq} of each key, in numbered slots. A large cluster has a million keys, and with
 * objects for each a reader would spend most of its time in the collector. So this is a hash table over large pages.
 *
 * <p>Once no more is added, any thread may read it.
 */
final class PackedLines {
    private static final int MAX_PAGE_BYTES = 4 << 20;

    /** The next version of a row overwrites the last if it fits, and is often a little longer. */
    private static final int SPARE_BYTES = 24;

    /** In a page, a line follows its {@code seq}, the room that it has, its length and that of its key. */
    private static final int ROOM = Long.BYTES;

    private static final int LENGTH = ROOM + Integer.BYTES;
    private static final int KEY_LENGTH = LENGTH + Integer.BYTES;
    private static final int LINE = KEY_LENGTH + Integer.BYTES;

    /** The same in all lines of a stream. */
    private final int keyStart;

    private final List<ByteBuffer> pages = new ArrayList<>(List.of(ByteBuffer.allocate(1 << 12)));

    /** With linear probing, and at most half full: a key's hash in the upper half, and its slot plus one; or 0. */
    private long[] table = new long[64];

    /** By slot: the number of its page in the upper half, and its offset there. */
    private long[] places = new long[table.length / 2];

    private final BitSet rows = new BitSet();
    private int size;

    PackedLines(RecordLine first) {
        keyStart = first.keyStart();
    }

    void add(RecordLine line) {
        byte[] json = line.json();
        int hash = hash(json, keyStart, line.keyEnd());
        int cell = probe(hash, json, keyStart, line.keyEnd());
        int slot = (int) table[cell] - 1;
        if (slot < 0) {
            slot = size++;
            table[cell] = (long) hash << Integer.SIZE | size;
            places[slot] = allocate(json.length + SPARE_BYTES);
            if (size == places.length) {
                grow();
            }
        } else if (line.seq() < seq(slot)) {
            return;
        } else if (json.length > page(slot).getInt(offset(slot) + ROOM)) {
            places[slot] = allocate(json.length + json.length / 8);
        }
        int at = offset(slot);
        page(slot)
                .putLong(at, line.seq())
                .putInt(at + LENGTH, json.length)
                .putInt(at + KEY_LENGTH, line.keyEnd() - keyStart)
                .put(at + LINE, json);
        rows.set(slot, !line.beginsAsRemoval());
    }

    private long allocate(int room) {
        ByteBuffer page = pages.get(pages.size() - 1);
        if (page.remaining() < LINE + room) {
            page = ByteBuffer.allocate(Math.max(LINE + room, Math.min(MAX_PAGE_BYTES, 2 * page.capacity())));
            pages.add(page);
        }
        int at = page.position();
        page.putInt(at + ROOM, room).position(at + LINE + room);
        return (long) (pages.size() - 1) << Integer.SIZE | at;
    }

    private void grow() {
        long[] old = table;
        table = new long[2 * old.length];
        places = Arrays.copyOf(places, old.length);
        for (long entry : old) {
            if (entry != 0) {
                int cell = (int) (entry >>> Integer.SIZE) & (table.length - 1);
                while (table[cell] != 0) {
                    cell = (cell + 1) & (table.length - 1);
                }
                table[cell] = entry;
            }
        }
    }

    private static int hash(byte[] key, int from, int to) {
        CRC32C crc = new CRC32C();
        crc.update(key, from, to - from);
        return (int) crc.getValue();
    }

    /** The cell of the table that has a key, or else the free one where it belongs. */
    private int probe(int hash, byte[] key, int from, int to) {
        for (int cell = hash & (table.length - 1); ; cell = (cell + 1) & (table.length - 1)) {
            long entry = table[cell];
            if (entry == 0 || ((int) (entry >>> Integer.SIZE) == hash && hasKey((int) entry - 1, key, from, to))) {
                return cell;
            }
        }
    }

    private boolean hasKey(int slot, byte[] key, int from, int to) {
        int start = offset(slot) + LINE + keyStart;
        return Arrays.equals(page(slot).array(), start, start + keyLength(slot), key, from, to);
    }

    /** The slot of a key, or -1. */
    int slotOf(String key) {
        byte[] bytes = key.getBytes(StandardCharsets.UTF_8);
        return (int) table[probe(hash(bytes, 0, bytes.length), bytes, 0, bytes.length)] - 1;
    }

    int size() {
        return size;
    }

    /** The slots whose line is no removal. */
    BitSet rows() {
        return (BitSet) rows.clone();
    }

    long seq(int slot) {
        return page(slot).getLong(offset(slot));
    }

    String key(int slot) {
        return new String(
                page(slot).array(), offset(slot) + LINE + keyStart, keyLength(slot), StandardCharsets.ISO_8859_1);
    }

    byte[] json(int slot) {
        int start = offset(slot) + LINE;
        return Arrays.copyOfRange(page(slot).array(), start, start + page(slot).getInt(offset(slot) + LENGTH));
    }

    private int keyLength(int slot) {
        return page(slot).getInt(offset(slot) + KEY_LENGTH);
    }

    private ByteBuffer page(int slot) {
        return pages.get((int) (places[slot] >>> Integer.SIZE));
    }

    private int offset(int slot) {
        return (int) places[slot];
    }
}
