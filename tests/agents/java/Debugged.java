import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;

/** What DebugSession debugs. It stops in mark(), once the methods are hot. */
public class Debugged {
    static final int ROUNDS = 300_000;
    static long total;
    private int count;
    static volatile boolean mustSpin = true;

    static void mark(String what) {}

    int count() {
        return count;
    }

    synchronized double mix(int small, long large, double real, String text) {
        int sum = small + count();
        count = sum % 1000;
        return sum + large + real + text.length();
    }

    static double middle(Debugged it, int round) {
        String text = "round";
        float unused = round * 0.5f;
        if (round == ROUNDS) mark("deep");
        return 1 + round + it.mix(round, 1L << 33, 0.25, text);
    }

    static int parse(String text) {
        try {
            return divide(7, text.length());
        } catch (ArithmeticException e) {
            return -1;
        }
    }

    static int divide(int left, int right) {
        return left / right;
    }

    static String greeting() {
        return "old greeting";
    }

    static void spin(CountDownLatch warm) {
        long rounds = 0;
        int answer = 1;
        while (mustSpin) {
            if (++rounds == 10 * ROUNDS) warm.countDown();
        }
        System.out.println("answer " + answer);
    }

    public static void main(String[] args) throws InterruptedException {
        Debugged it = new Debugged();
        double last = 0;
        for (int round = 0; round <= ROUNDS; round++) last = middle(it, round);
        System.out.println(last + " " + it.count);

        for (int round = 0; round < ROUNDS; round++) total += parse(round % 5000 == 0 ? "" : "ab");
        mark("throw");
        System.out.println(parse("") + " " + parse(""));

        IntUnaryOperator twice = value -> value * 2;
        mark("calls");
        total = twice.applyAsInt(Math.abs(-4)) + it.count();
        System.out.println(total + " " + greeting());

        CountDownLatch warm = new CountDownLatch(1);
        Thread spinner = new Thread(() -> spin(warm), "spinner");
        spinner.start();
        warm.await();
        mark("threads");
        spinner.join();
    }
}
