import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** The instructions that rearrange the stack. Each takes some words from the top, and looks past some more. */
enum Shuffle {
    POP(Opcodes.POP, 1, 0),
    POP2(Opcodes.POP2, 2, 0),
    DUP(Opcodes.DUP, 1, 0),
    DUP_X1(Opcodes.DUP_X1, 1, 1),
    DUP_X2(Opcodes.DUP_X2, 1, 2),
    DUP2(Opcodes.DUP2, 2, 0),
    DUP2_X1(Opcodes.DUP2_X1, 2, 1),
    DUP2_X2(Opcodes.DUP2_X2, 2, 2),
    SWAP(Opcodes.SWAP, 1, 1);

    final int opcode;
    final int taken;
    final int passed;

    Shuffle(int opcode, int taken, int passed) {
        this.opcode = opcode;
        this.taken = taken;
        this.passed = passed;
    }

    /** The stack afterwards, or null if the instruction does not fit this one. */
    List<Type> apply(List<Type> stack) {
        int top = boundary(stack, taken);
        int below = boundary(stack, taken + passed);
        if (top < 0 || below < 0) {
            return null;
        }
        boolean pops = this == POP || this == POP2;
        List<Type> result = new ArrayList<>(pops || this == SWAP ? stack.subList(0, top) : stack);
        if (!pops) {
            result.addAll(below, stack.subList(top, stack.size()));
        }
        return result;
    }

    private static int boundary(List<Type> stack, int words) {
        int index = stack.size();
        while (words > 0 && index > 0) {
            words -= stack.get(--index).getSize();
        }
        return words == 0 ? index : -1;
    }
}
