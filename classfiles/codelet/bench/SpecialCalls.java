package codelet.bench;

final class SpecialCalls implements Benchmark {
    static class Base {
        int step(int x) { return x + 1; }
    }

    static class Middle extends Base {
        int step(int x) { return super.step(x) ^ 5; }
    }

    static final class Leaf extends Middle {
        int step(int x) { return super.step(super.step(x)) * 3; }
    }

    public long round() {
        Leaf leaf = new Leaf();
        int x = 0;
        for (int i = 0; i < 350_000; i++) x = leaf.step(x);
        return x;
    }
}
