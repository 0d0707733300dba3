package codelet.bench;

import java.util.function.IntUnaryOperator;

final class DynamicCalls implements Benchmark {
    // A lambda that captures runs its invokedynamic's method handle each time it is made.
    public long round() {
        IntUnaryOperator fixed = x -> x ^ 21;
        int value = 0;
        for (int i = 0; i < 150_000; i++) {
            int captured = i;
            IntUnaryOperator fresh = x -> x + captured;
            value = fresh.applyAsInt(fixed.applyAsInt(value));
        }
        return value;
    }
}
