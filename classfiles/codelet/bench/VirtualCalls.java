package codelet.bench;

final class VirtualCalls implements Benchmark {
    abstract static class Step {
        abstract int apply(int x);
    }

    static final class Add extends Step {
        int apply(int x) { return x + 7; }
    }

    static final class Scale extends Step {
        int apply(int x) { return x * 3; }
    }

    static final class Flip extends Step {
        int apply(int x) { return x ^ 21; }
    }

    public long round() {
        Step[] steps = {new Add(), new Scale(), new Flip(), new Add()};
        int x = 0;
        for (int i = 0; i < 700_000; i++) x = steps[i & 3].apply(x);
        return x;
    }
}
