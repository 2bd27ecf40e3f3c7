package dev.muster.log.read;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A read-only view of a map that converts each value when it is asked for. */
final class MapView<K, S, V> extends AbstractMap<K, V> {
    private final Map<K, S> source;
    private final Function<S, V> convert;

    MapView(Map<K, S> source, Function<S, V> convert) {
        this.source = source;
        this.convert = convert;
    }

    @Override
    public @Nullable V get(Object key) {
        S value = source.get(key);
        return value == null ? null : convert.apply(value);
    }

    @Override
    public boolean containsKey(Object key) {
        return source.containsKey(key);
    }

    @Override
    public Set<K> keySet() {
        return Collections.unmodifiableSet(source.keySet());
    }

    @Override
    public Set<Entry<K, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<K, V>> iterator() {
                return source.entrySet().stream()
                        .map(each -> Map.entry(each.getKey(), convert.apply(each.getValue())))
                        .iterator();
            }

            @Override
            public int size() {
                return source.size();
            }
        };
    }
}
