/** Ends in the way that its argument names. */
public class Endings {
    static void last() {}

    static void spinAfter(String signal) throws Exception {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " $PPID").start().waitFor();
        if (!signal.equals("QUIT")) {
            Thread.sleep(60_000);
        }
    }

    public static void main(String[] args) throws Exception {
        last();
        switch (args[0]) {
            case "throw" -> throw new IllegalStateException("on purpose");
            case "exit" -> System.exit(3);
            case "halt" -> Runtime.getRuntime().halt(4);
            case "TERM", "INT" -> spinAfter(args[0]);
            case "forever" -> {
                for (;;) {
                    last();
                }
            }
            default -> {}
        }
    }
}
