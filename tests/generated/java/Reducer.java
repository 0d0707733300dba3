import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;

/**
 * Reducer FOLDER SEED COMMAND... -- COMMAND... leaves out as much of a seed's method as it can while the two commands
 * still end differently, and lists what is left, which stays in the folder. Each command gets the folder as its last word.
 */
public final class Reducer {
    private final Path folder;
    private final long seed;
    private final List<List<String>> commands;
    private final Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    private Set<Integer> omitted = Set.of();

    private Reducer(Path folder, long seed, List<List<String>> commands) {
        this.folder = folder;
        this.seed = seed;
        this.commands = commands;
    }

    public static void main(String[] arguments) throws Exception {
        List<String> words = List.of(arguments);
        int divide = words.indexOf("--");
        new Reducer(Path.of(arguments[0]), Long.parseLong(arguments[1]),
                List.of(words.subList(2, divide), words.subList(divide + 1, words.size()))).run();
    }

    private void run() throws Exception {
        int all = generate(omitted).size();
        if (!differs()) {
            System.out.println("Seed " + seed + " does not fail by itself.");
            return;
        }
        for (int size = all; size > 0; size /= 2) {
            omitInGroupsOf(size);
        }
        System.out.println("Seed " + seed + ", reduced from " + all + " parts to " + generate(omitted).size() + ":");
        StringWriter listing = new StringWriter();
        ToolProvider.findFirst("javap").orElseThrow().run(new PrintWriter(listing), new PrintWriter(listing), "-c",
                folder.resolve("Seed" + seed + ".class").toString());
        System.out.println(listing.toString().substring(listing.toString().indexOf("  public long body")).split("\n\n")[0]);
    }

    private void omitInGroupsOf(int size) throws Exception {
        List<Integer> left = generate(omitted);
        for (int start = 0; start < left.size() && Instant.now().isBefore(deadline); ) {
            Set<Integer> tried = new HashSet<>(omitted);
            tried.addAll(left.subList(start, Math.min(start + size, left.size())));
            List<Integer> remaining = generate(tried);
            if (differs()) {
                omitted = tried;
                left = remaining;
            } else {
                start += size;
            }
        }
    }

    private List<Integer> generate(Set<Integer> without) throws IOException {
        Parts parts = new Parts(without);
        RandomGenerator.generate(folder, seed, parts);
        return parts.written;
    }

    private boolean differs() throws Exception {
        return !outcome(commands.get(0)).equals(outcome(commands.get(1)));
    }

    private String outcome(List<String> command) throws Exception {
        List<String> words = new ArrayList<>(List.of("timeout", "--signal=KILL", "10"));
        words.addAll(command);
        words.add(folder.toString());
        Process process = new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.DISCARD).start();
        return new String(process.getInputStream().readAllBytes()) + process.waitFor();
    }
}
