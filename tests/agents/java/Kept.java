import java.lang.reflect.Method;

/** Both methods are hot. One has a breakpoint for a while, on its last bytecode, which is seldom reached. */
public class Kept {
    static int free(int round) {
        return round * 3;
    }

    static int stopped(int round) {
        if (round != 5000) return round;
        return 0;
    }

    static void work(String stage) {
        System.out.println(stage);
        long sum = 0;
        for (int round = 0; round < 10_000; round++) sum += free(round) + stopped(round);
        System.out.println(sum);
    }

    public static void main(String[] args) throws NoSuchMethodException {
        Method stopped = Kept.class.getDeclaredMethod("stopped", int.class);
        work("before");
        Toured.stopAtEnd(stopped, true);
        work("with a breakpoint");
        Toured.stopAtEnd(stopped, false);
        work("afterwards");
    }
}
