import java.util.ArrayList;
import java.util.List;

/** Fills the heap twice. Any arguments are a command that runs first, with this process's id for each PID. */
public class RunsOut {
    record Kept(long value) {}

    static Kept[] kept = new Kept[1234];

    public static void main(String[] arguments) throws Exception {
        System.gc();
        for (int i = 0; i < 3 * kept.length; i++) kept[i % kept.length] = new Kept(i);
        if (arguments.length != 0) {
            List<String> command = new ArrayList<>();
            for (String word : arguments) command.add(word.equals("PID") ? Long.toString(ProcessHandle.current().pid()) : word);
            new ProcessBuilder(command).inheritIO().start().waitFor();
        }
        for (int round = 0; round < 2; round++) {
            List<long[]> hoard = new ArrayList<>();
            try {
                while (true) hoard.add(new long[2000]);
            } catch (OutOfMemoryError error) {
                hoard = null;
                System.out.println("caught");
            }
        }
    }
}
