package codelet.bench;

final class Fields implements Benchmark {
    private static int shared;

    private int count;
    private long total;
    private Fields next = this;

    public long round() {
        for (int i = 0; i < 500_000; i++) {
            count++;
            total += next.count;
            shared ^= count;
            next = next.next;
        }
        return total + shared;
    }
}
