import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A beginner's program: a list, a loop, a sort and string concatenation. */
public class Sums {
    public static void main(String[] args) {
        List<String> lines = new ArrayList<>();
        for (int n = 1, sum = 1; n <= 5; sum += ++n) lines.add("1 + ... + " + n + " = " + sum);
        lines.sort(Comparator.comparing(String::length));
        lines.forEach(System.out::println);
    }
}
