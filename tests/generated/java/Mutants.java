import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.objectweb.asm.ClassReader;

/**
 * Mutants FOLDER FIRST COUNT damages one of the folder's classes for each seed, links it without running it, and prints
 * the verdict. With -Dparts=true it tries each choice among a seed's edits, the smallest first.
 */
public final class Mutants {
    private record Original(String name, byte[] bytes, int poolEnd, int poolSize) {}

    private record Edit(int offset, int value) {}

    private static final class Loader extends ClassLoader {
        String verdict(byte[] bytes) {
            try {
                defineClass(null, bytes, 0, bytes.length).getConstructors();
                return "accepted";
            } catch (LinkageError | SecurityException e) {
                return e.toString().replaceAll("[^ -~]+", " ").replaceFirst(" (Current Frame|Bytecode):.*", "");
            }
        }
    }

    private static final int VERSION_OFFSET = 7;
    private static final int[] CHOICES_BY_SIZE = {1, 2, 4, 3, 5, 6, 7};

    private Mutants() {}

    public static void main(String[] arguments) throws IOException {
        List<Original> originals = read(new File(arguments[0]));
        StringBuilder report = new StringBuilder();
        long first = Long.parseLong(arguments[1]);
        for (long seed = first; seed < first + Long.parseLong(arguments[2]); seed++) {
            Dice dice = new Dice(seed);
            Original original = dice.pick(originals);
            List<Edit> edits = new ArrayList<>();
            for (int left = dice.oneIn(4) ? 2 + dice.below(2) : 1; left > 0; left--) {
                edits.add(edit(dice, original));
            }
            int all = (1 << edits.size()) - 1;
            for (int choice : Boolean.getBoolean("parts") ? CHOICES_BY_SIZE : new int[] {all}) {
                if (choice <= all) {
                    report.setLength(0);
                    attempt(original, edits, choice, report.append(seed).append(' ').append(original.name));
                    System.out.println(report);
                }
            }
        }
    }

    private static List<Original> read(File folder) throws IOException {
        File[] files = folder.listFiles();
        Arrays.sort(files);
        List<Original> originals = new ArrayList<>();
        for (File file : files) {
            byte[] bytes = Files.readAllBytes(file.toPath());
            ClassReader reader = new ClassReader(bytes);
            originals.add(new Original(file.getName(), bytes, reader.header, reader.getItemCount()));
        }
        return originals;
    }

    /** Most of a pool is text, where little can go wrong, so most edits come after it. */
    private static Edit edit(Dice dice, Original original) {
        if (dice.oneIn(25)) {
            return new Edit(VERSION_OFFSET, 45 + dice.below(17));
        }
        int start = dice.oneIn(4) ? 0 : original.poolEnd;
        int offset = start + dice.below(original.bytes.length - start);
        int old = original.bytes[offset];
        return new Edit(offset, 0xff & switch (dice.below(5)) {
            case 0 -> dice.below(256);
            case 1 -> old ^ 1 << dice.below(8);
            case 2 -> dice.below(original.poolSize);
            default -> old + dice.pick(List.of(-2, -1, 1, 2));
        });
    }

    private static void attempt(Original original, List<Edit> edits, int choice, StringBuilder report) {
        byte[] bytes = original.bytes.clone();
        for (int i = 0; i < edits.size(); i++) {
            if ((choice >> i & 1) != 0) {
                bytes[edits.get(i).offset] = (byte) edits.get(i).value;
                report.append(", byte ").append(edits.get(i).offset).append(" = ").append(edits.get(i).value);
            }
        }
        report.append(", version ").append(bytes[VERSION_OFFSET]).append('\t').append(new Loader().verdict(bytes));
    }
}
