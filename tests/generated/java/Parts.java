import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Numbers a method's statements and expressions, and leaves some out. The dice fall the same way regardless. */
final class Parts {
    final List<Integer> written = new ArrayList<>();

    private final Set<Integer> omitted;
    private int count;

    Parts(Set<Integer> omitted) {
        this.omitted = omitted;
    }

    /** Returns whether the part was left out of code that is itself kept. */
    boolean write(Code code, Runnable part) {
        int number = count++;
        boolean wasMuted = code.muted;
        code.muted |= omitted.contains(number);
        if (!code.muted) {
            written.add(number);
        }
        part.run();
        boolean isMissing = code.muted && !wasMuted;
        code.muted = wasMuted;
        return isMissing;
    }
}
