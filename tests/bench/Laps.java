// Laps COUNT [ACTION]: a loop of six bytecodes a lap, and then something that `vm bench` must cope with.
public class Laps {
    static void loop(int count) {
        for (int i = 0; i < count; i++) count += 0;
    }

    public static void main(String[] args) throws InterruptedException {
        int count = Integer.parseInt(args[0]);
        loop(count);
        switch (args.length > 1 ? args[1] : "") {
            case "throw" -> throw new IllegalStateException("on purpose \u001b[31m");
            case "exit" -> System.exit(0);
            case "clock" -> System.out.println(System.nanoTime());
            case "property" -> System.out.println(System.getProperty("side", "ours"));
            case "threads" -> {
                Thread[] threads = new Thread[4];
                for (int i = 0; i < threads.length; i++) (threads[i] = new Thread(() -> loop(count))).start();
                for (Thread thread : threads) thread.join();
            }
            default -> {}
        }
    }
}

class NoMain {}
