package codelet.bench;

final class Exceptions implements Benchmark {
    private final RuntimeException reused = new IllegalStateException();

    // Most throws reuse one exception, or making stack traces would hide the unwinding.
    private int descend(int depth, int n) {
        if (depth > 0) return descend(depth - 1, n) + 1;
        throw n % 8 == 0 ? new IllegalStateException() : reused;
    }

    public long round() {
        int caught = 0;
        for (int n = 0; n < 80_000; n++) {
            try {
                caught -= descend(n & 3, n);
            } catch (IllegalStateException e) {
                caught++;
            }
        }
        return caught;
    }
}
