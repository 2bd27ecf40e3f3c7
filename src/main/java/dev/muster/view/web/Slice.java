package dev.muster.view.web;

import java.util.List;
import java.util.function.Function;

/** One page of a list, which bounds the size of a response. */
record Slice<T>(List<T> items, int from, int size, int total) {
    /** A page beyond the end is the last one: the list may have shrunk since the browser asked for it. */
    static <T> Slice<T> of(List<T> all, int page, int size) {
        int from = Math.min(page, Math.max(0, all.size() - 1) / size) * size;
        return new Slice<>(all.subList(from, Math.min(all.size(), from + size)), from, size, all.size());
    }

    <R> Slice<R> map(Function<T, R> change) {
        return new Slice<>(items.stream().map(change).toList(), from, size, total);
    }
}
