package codelet.bench;

final class StaticCalls implements Benchmark {
    private static int fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    public long round() {
        return fibonacci(28);
    }
}
