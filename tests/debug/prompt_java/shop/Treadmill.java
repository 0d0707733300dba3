package shop;

/** Never ends. With an argument, it takes no more steps either. */
public class Treadmill {
    static long turns;

    public static void main(String[] args) throws InterruptedException {
        System.out.println("running");
        if (args.length > 0) Thread.sleep(Long.MAX_VALUE);
        for (;;) turns++;
    }
}
