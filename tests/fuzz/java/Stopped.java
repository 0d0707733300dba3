/** What the fuzzed debugger is stopped in: frames, values of every kind, and an exception ahead. */
public final class Stopped {
    /** For one fuzzed class. */
    public static final class Loader extends ClassLoader {}

    static long total = 7;

    final int[][] rows = {{1, 2}, null};
    final String name = "caf\u00e9\n\ud800";
    final Object[] all = {this, new byte[200], Stopped.class};
    Stopped next = this;

    double divide(int n, long wide, float real) {
        return n < 0 ? real : wide + divide(n - 1, wide, real) + rows[0][1] / n;
    }

    public static void run() {
        Stopped subject = new Stopped();
        try {
            subject.divide(2, total, 0.5f);
        } catch (ArithmeticException expected) {
            subject.next = null;
        }
    }
}
