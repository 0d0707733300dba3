import java.nio.file.*;
import java.util.*;

/** A grader's program: a scanner, a sorted map, a regular expression and a file in the folder that it is given. */
public class Reading {
    public static void main(String[] args) throws Exception {
        Path input = Path.of(args[0], "input");
        Files.writeString(input, "3 pear 1 fig 2 plum");
        Map<String, Integer> counts = new TreeMap<>();
        for (Scanner in = new Scanner(input); in.hasNextInt(); ) {
            int count = in.nextInt();
            counts.merge(in.next().replaceAll("[aeiou]", "_"), count, Integer::sum);
        }
        counts.forEach((word, count) -> System.out.printf("%-6s %3d%n", word, count));
    }
}
