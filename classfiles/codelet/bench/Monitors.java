package codelet.bench;

final class Monitors implements Benchmark {
    private final Object lock = new Object();
    private long total;

    private synchronized void add(int amount) {
        total += amount;
    }

    public long round() {
        for (int i = 0; i < 200_000; i++) {
            add(i);
            synchronized (lock) {
                synchronized (lock) {
                    total ^= 1;
                }
            }
        }
        return total;
    }
}
