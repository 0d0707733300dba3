import java.util.ArrayList;
import java.util.List;

/** Fills the heap twice. Arguments are a command, which is first run with `--pid` and this process's id. */
public class RunsOut {
    public static void main(String[] arguments) throws Exception {
        if (arguments.length != 0) {
            List<String> command = new ArrayList<>(List.of(arguments));
            command.add("--pid=" + ProcessHandle.current().pid());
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
