package codelet.bench;

final class TypeChecks implements Benchmark {
    public long round() {
        Object[] values = {1, "two", 3L, new int[4], new StringBuilder(), null, new Object(), new String[1]};
        int score = 0;
        for (int i = 0; i < 450_000; i++) {
            Object value = values[i & 7];
            if (value instanceof Number) score++;
            if (value instanceof CharSequence) score += 2;
            if (value instanceof int[] ints) score += ints.length;
            if (value instanceof Object[] objects) score += objects.length;
        }
        return score;
    }
}
