import java.util.Comparator;
import java.util.stream.Stream;

/** Has each kind of call site that the VM links by itself. */
public class Sites {
    record Mark(String subject, int points) {}

    public static void main(String[] args) {
        Stream.of(new Mark("b", 2), new Mark("a", 1), new Mark("a", 1)).distinct().sorted(Comparator.comparing(Mark::subject))
                .forEach(mark -> System.out.println(mark + " of " + args.length));
    }
}
