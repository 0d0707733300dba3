package codelet.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Library implements Benchmark {
    public long round() {
        Map<String, Integer> counts = new HashMap<>();
        for (int i = 0; i < 8_000; i++) counts.merge("key-" + i * i % 2003, 1, Integer::sum);
        List<String> keys = new ArrayList<>(counts.keySet());
        keys.sort(Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        long sum = keys.stream().filter(key -> key.endsWith("7")).mapToInt(counts::get).sum();
        return sum + String.join(",", keys).hashCode();
    }
}
