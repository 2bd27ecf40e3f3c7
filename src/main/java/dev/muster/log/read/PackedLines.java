package dev.muster.log.read;

import static java.util.Objects.requireNonNull;

import dev.muster.log.RecordLine;
import dev.muster.log.folder.LineChecksum;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The line with the highest {@code seq} of each key of one stream, cluster and epoch, in numbered slots. A large cluster has a million keys, and with
 * objects for each a reader would spend most of its time in the collector. So this is a hash table over large pages.
 *
 * <p>Once no more is added, any thread may read it.
 */
final class PackedLines {
    private static final int MAX_PAGE_BYTES = 4 << 20;

    /** In a page, a line follows its {@code seq}, its length and that of its key. */
    private static final int LENGTH = Long.BYTES;

    private static final int KEY_LENGTH = LENGTH + Integer.BYTES;
    private static final int LINE = KEY_LENGTH + Integer.BYTES;

    /** How all lines begin, up to and with the cluster in their keys; their epoch; and where their keys start. */
    private byte[] opening = {};

    private long epoch;
    private int keyStart;

    private final List<ByteBuffer> pages = new ArrayList<>(List.of(ByteBuffer.allocate(1 << 12)));

    /** With linear probing, and at most half full: a key's hash in the upper half, and its slot plus one; or 0. */
    private long[] table = new long[64];

    /** By slot: the number of its page in the upper half, and its offset there. */
    private long[] places = new long[table.length / 2];

    private final BitSet rows = new BitSet();
    private int size;

    /**
     * Takes the line before those that it has. So nearly every replaced version finds its key taken, and is not copied.
     *
     * @return false if it is no record, or has another stream, cluster or epoch than the others
     */
    boolean addEarlier(byte[] bytes, int start, int end) {
        RecordLine line = RecordLine.of(bytes, start, end);
        if (line == null) {
            return false;
        }
        if (size == 0) {
            keyStart = line.keyStart();
            opening = Arrays.copyOfRange(
                    bytes, start, start + keyStart + line.key().indexOf('/') + 1);
            epoch = line.statedEpoch();
        }
        int openingEnd = start + Math.min(opening.length, line.keyEnd());
        if (line.statedEpoch() != epoch || !Arrays.equals(bytes, start, openingEnd, opening, 0, opening.length)) {
            return false;
        }
        put(line, bytes, start, end - start);
        return true;
    }

    private void put(RecordLine line, byte[] bytes, int start, int length) {
        int hash = hash(bytes, start + keyStart, start + line.keyEnd());
        int cell = probe(hash, bytes, start + keyStart, start + line.keyEnd());
        int slot = (int) table[cell] - 1;
        if (slot < 0) {
            slot = size++;
            table[cell] = (long) hash << Integer.SIZE | size;
            if (size == places.length) {
                grow();
            }
        } else if (line.seq() <= seq(slot)) {
            return;
        }
        ByteBuffer page = pageWithRoom(LINE + length);
        places[slot] = (long) (pages.size() - 1) << Integer.SIZE | page.position();
        page.putLong(line.seq()).putInt(length).putInt(line.keyEnd() - keyStart).put(bytes, start, length);
        rows.set(slot, !line.beginsAsRemoval());
    }

    private ByteBuffer pageWithRoom(int bytes) {
        ByteBuffer page = pages.get(pages.size() - 1);
        if (page.remaining() < bytes) {
            page = ByteBuffer.allocate(Math.max(bytes, Math.min(MAX_PAGE_BYTES, 2 * page.capacity())));
            pages.add(page);
        }
        return page;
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
        return (int) LineChecksum.of(key, from, to);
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

    private long seq(int slot) {
        return page(slot).getLong(offset(slot));
    }

    String key(int slot) {
        return new String(
                page(slot).array(), offset(slot) + LINE + keyStart, keyLength(slot), StandardCharsets.ISO_8859_1);
    }

    RecordLine line(int slot) {
        int start = offset(slot) + LINE;
        return requireNonNull(
                RecordLine.of(page(slot).array(), start, start + page(slot).getInt(offset(slot) + LENGTH)));
    }

    byte[] json(int slot) {
        return line(slot).json();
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
