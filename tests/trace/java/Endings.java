/** Ends in the way that its argument names. */
public class Endings {
    static void last() {}

    static void waitFor(String signal) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " $PPID").start().waitFor();
        Thread.sleep(600_000);
    }

    public static void main(String[] args) throws Exception {
        last();
        switch (args[0]) {
            case "throw" -> throw new IllegalStateException("on purpose");
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            case "TERM", "INT" -> waitFor(args[0]);
            case "QUIT" -> {
                new ProcessBuilder("sh", "-c", "kill -QUIT $PPID; until [ -s \"$0\" ]; do sleep 0.1; done; kill -KILL $PPID",
                        args[1]).start().waitFor();
            }
            case "forever" -> {
                for (;;) {
                    last();
                }
            }
            default -> {}
        }
    }
}
