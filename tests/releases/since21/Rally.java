import java.util.concurrent.*;

/** Two virtual threads pass a number to and fro, for the tools to follow. */
public class Rally {
    static final BlockingQueue<Integer> toLeft = new LinkedBlockingQueue<>(), toRight = new LinkedBlockingQueue<>();

    static int hit(int ball, BlockingQueue<Integer> out, BlockingQueue<Integer> in) throws InterruptedException {
        String aim = "at " + ball;
        out.put(ball + 1);
        int back = in.take();
        return back + aim.length() - 4;
    }

    static void play(int ball, BlockingQueue<Integer> out, BlockingQueue<Integer> in) {
        try {
            if (ball < 0) ball = in.take();
            while (ball < 6) ball = hit(ball, out, in);
            out.put(ball);
            System.out.println(Thread.currentThread().getName() + " ends with " + ball);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static void match() throws InterruptedException {
        Thread right = Thread.ofVirtual().name("right").start(() -> play(-1, toLeft, toRight));
        while (right.getState() != Thread.State.WAITING) Thread.sleep(1);
        Thread left = Thread.ofVirtual().name("left").start(() -> play(0, toRight, toLeft));
        left.join();
        right.join();
    }

    public static void main(String[] args) throws InterruptedException {
        match();
    }
}
