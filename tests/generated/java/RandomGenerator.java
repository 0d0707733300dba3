import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * RandomGenerator FOLDER FIRST COUNT writes a class for each seed, whose method is valid but unlike javac's: blocks that
 * jump among each other at random with values on the stack, under handlers that start and end anywhere. Even seeds
 * have subroutines; odd ones have stack maps, method handles and invokedynamic.
 */
public final class RandomGenerator {
    private record Block(Label label, List<Type> stack, boolean burnsFuel) {}

    /** HotSpot's verifier rejects a subroutine that is called at two depths, so a nested one has a single caller. */
    private record Subroutine(Label label, List<Type> stack, int returnSlot, boolean nested) {}

    private static final List<Type> PARAMETERS =
            List.of(Code.INT, Code.LONG, Code.FLOAT, Code.DOUBLE, Code.BOX, Code.BOX);
    private static final int FUEL = 24;

    private final Dice dice;
    private final Code code;
    private final RandomCode random;
    private final List<List<Type>> stacks = new ArrayList<>();
    private final List<Label> exits = new ArrayList<>();
    private final List<Block> blocks = new ArrayList<>();
    private final List<Subroutine> subroutines = new ArrayList<>();
    private int fuelSlot;

    private RandomGenerator(Dice dice, Code code, RandomCalls calls, Parts parts) {
        this.dice = dice;
        this.code = code;
        this.random = new RandomCode(dice, code, calls, parts);
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        long first = Long.parseLong(arguments[1]);
        for (long seed = first; seed < first + Long.parseLong(arguments[2]); seed++) {
            generate(folder, seed, new Parts(Set.of()));
        }
    }

    static void generate(Path folder, long seed, Parts parts) throws IOException {
        String name = "Seed" + seed;
        boolean modern = seed % 2 != 0;
        Dice dice = new Dice(seed);
        ClassWriter writer =
                Code.newClass(modern ? V1_8 : V1_5, name, "Runner$RandomCase", RandomCalls.interfaceOf(name));
        RandomCalls calls = new RandomCalls(dice, writer, name, modern);
        Code body = new Code(writer, ACC_PUBLIC, "body", "(IJFDLBox;LBox;)J");
        new RandomGenerator(dice, body, calls, parts).writeBody(modern ? 0 : dice.below(4));
        Code.save(writer, folder, name);
        Code.save(calls.contract, folder, RandomCalls.interfaceOf(name));
    }

    private void writeBody(int subroutineCount) {
        declareVariables();
        planBlocks(subroutineCount);
        loadVariables(blocks.get(0).stack);
        int firstProtected = code.starts.size();
        for (int i = 0; i < blocks.size(); i++) {
            writeBlock(i);
        }
        writeHandlers(firstProtected);
        for (int i = 0; i < subroutines.size(); i++) {
            writeSubroutine(i);
        }
        writeExits();
        code.end();
    }

    private int declare(Type type) {
        int slot = random.freeSlot;
        random.variables.computeIfAbsent(type, unused -> new ArrayList<>()).add(slot);
        random.freeSlot += type.getSize();
        return slot;
    }

    private void declareVariables() {
        random.freeSlot = 1;
        PARAMETERS.forEach(this::declare);
        random.freeSlot += dice.oneIn(6) ? 240 : dice.oneIn(50) ? 9000 : 0;
        for (Type type : List.of(Code.INT, Code.INT, Code.LONG, Code.DOUBLE, Code.arrayOf(Code.INT), Code.arrayOf(Code.BOX))) {
            code.load(Code.BOX, random.variables.get(Code.BOX).get(0));
            code.field(GETFIELD, Code.fieldName(type), type).store(type, declare(type));
        }
        fuelSlot = random.freeSlot++;
        code.constant(FUEL).store(Code.INT, fuelSlot);
    }

    private void planBlocks(int subroutineCount) {
        // These stay on the stack across many branches, and reach past the depth to which the translator folds.
        List<Type> base = new ArrayList<>();
        for (int left = dice.oneIn(10) ? 12 + dice.below(20) : 0; left > 0; left--) {
            base.add(random.anyType());
        }
        for (int size : new int[] {0, base.size() + 1 + dice.below(2), base.size() + 1 + dice.below(5)}) {
            List<Type> stack = new ArrayList<>(size == 0 ? List.of() : base);
            while (stack.size() < size) {
                stack.add(random.anyType());
            }
            stacks.add(stack);
            exits.add(new Label());
        }
        for (int left = 2 + dice.below(9); left > 0; left--) {
            blocks.add(new Block(new Label(), dice.pick(stacks), dice.oneIn(2)));
        }
        while (subroutines.size() < subroutineCount) {
            boolean nested = !subroutines.isEmpty() && dice.oneIn(2);
            subroutines.add(new Subroutine(new Label(), dice.pick(stacks), random.freeSlot++, nested));
        }
    }

    private Label exitFor(List<Type> stack) {
        return exits.get(stacks.indexOf(stack));
    }

    private void burnFuel(List<Type> stack) {
        code.increment(fuelSlot, -1).load(Code.INT, fuelSlot).jump(IFLE, exitFor(stack));
    }

    /** Every cycle passes a block that burns fuel, but may be entered anywhere. */
    private Label targetFrom(int index, List<Type> stack) {
        List<Label> targets = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            if (blocks.get(i).stack.equals(stack) && (i > index || blocks.get(i).burnsFuel)) {
                targets.add(blocks.get(i).label);
            }
        }
        return targets.isEmpty() ? exitFor(stack) : dice.pick(targets);
    }

    private void statements(int most) {
        for (int left = dice.below(most + 1); left > 0; left--) {
            random.statement();
        }
    }

    private void writeBlock(int index) {
        Block block = blocks.get(index);
        code.bind(block.label);
        if (block.burnsFuel) {
            burnFuel(block.stack);
        }
        statements(3);
        List<Type> stack = block.stack;
        if (!subroutines.isEmpty() && dice.oneIn(2)) {
            stack = callSubroutine(stack, dice.pick(subroutines.stream().filter(s -> !s.nested).toList()));
        }
        List<Type> next = blocks.get((index + 1) % blocks.size()).stack;
        random.reshape(stack, next);
        statements(1);
        switch (dice.below(8)) {
            case 0 -> writeSwitch(index, next);
            case 1 -> code.jump(GOTO, targetFrom(index, next));
            case 2 -> writeAbruptEnd();
            case 3 -> code.op(NOP);
            default -> random.branch(targetFrom(index, next));
        }
        if (index == blocks.size() - 1) {
            burnFuel(next);
            code.jump(GOTO, blocks.get(0).label);
        }
    }

    private List<Type> callSubroutine(List<Type> stack, Subroutine subroutine) {
        random.reshape(stack, subroutine.stack);
        code.jump(JSR, subroutine.label);
        return subroutine.stack;
    }

    private void writeSwitch(int index, List<Type> stack) {
        Label[] cases = {targetFrom(index, stack), targetFrom(index, stack), targetFrom(index, stack)};
        random.operands(List.of(Code.INT));
        if (dice.oneIn(2)) {
            code.next().visitTableSwitchInsn(-1, 1, targetFrom(index, stack), cases);
        } else {
            code.next().visitLookupSwitchInsn(targetFrom(index, stack), new int[] {-1, 1, 64}, cases);
        }
    }

    /** Returns or throws, sometimes, with values left on the stack. */
    private void writeAbruptEnd() {
        Label skip = new Label();
        random.branch(skip);
        if (dice.oneIn(3)) {
            random.operands(List.of(Code.LONG));
            code.op(LRETURN);
        } else {
            Type thrown = Type.getType(IllegalStateException.class);
            code.op(NEW, thrown).op(DUP).call(INVOKESPECIAL, thrown.getInternalName(), "<init>", "()V").op(ATHROW);
        }
        code.bind(skip);
    }

    private void writeHandlers(int firstProtected) {
        List<Label> places = new ArrayList<>(code.starts.subList(firstProtected, code.starts.size()));
        places.add(code.here());
        for (int left = dice.below(6); left >= 0; left--) {
            int start = dice.below(places.size() - 1);
            int end = start + 1 + dice.below(places.size() - 1 - start);
            String type = dice.pick(List.of("NullPointer", "Arithmetic", "IndexOutOfBounds", "Runtime"));
            boolean catchesAll = left == 0 && !dice.oneIn(10);
            Label handler = new Label();
            if (catchesAll) {
                code.method.visitTryCatchBlock(places.get(0), places.get(places.size() - 1), handler, null);
            } else if (places.get(start).getOffset() != places.get(end).getOffset()) {
                code.method.visitTryCatchBlock(places.get(start), places.get(end), handler, "java/lang/" + type + "Exception");
            }
            code.muted = !catchesAll && places.get(start).getOffset() == places.get(end).getOffset();
            writeHandler(handler, left);
            code.muted = false;
        }
    }

    private void writeHandler(Label handler, int number) {
        code.bind(handler).logException().constant(number).log(Code.INT);
        burnFuel(List.of());
        // Without new objects, one null would make the rest of the run nothing but faults.
        for (int slot : random.variables.get(Code.BOX)) {
            Label present = new Label();
            code.load(Code.BOX, slot).jump(IFNONNULL, present);
            code.op(NEW, Code.BOX).op(DUP).load(Code.INT, fuelSlot).call(INVOKESPECIAL, "Box", "<init>", "(I)V");
            code.store(Code.BOX, slot).bind(present);
        }
        Block resumed = dice.pick(blocks);
        loadVariables(resumed.stack);
        code.jump(GOTO, resumed.label);
    }

    private void loadVariables(List<Type> types) {
        types.forEach(type -> code.load(type, random.variable(type)));
    }

    private void writeSubroutine(int index) {
        Subroutine subroutine = subroutines.get(index);
        code.bind(subroutine.label).store(Code.BOX, subroutine.returnSlot);
        statements(2);
        List<Type> stack = subroutine.stack;
        if (index + 1 < subroutines.size() && subroutines.get(index + 1).nested) {
            stack = callSubroutine(stack, subroutines.get(index + 1));
        }
        random.reshape(stack, subroutine.stack);
        code.next().visitVarInsn(RET, subroutine.returnSlot);
    }

    private void writeExits() {
        Label end = new Label();
        for (int i = 0; i < stacks.size(); i++) {
            code.bind(exits.get(i));
            for (int depth = stacks.get(i).size() - 1; depth >= 0; depth--) {
                code.log(stacks.get(i).get(depth));
            }
            code.jump(GOTO, end);
        }
        code.bind(end);
        List<Type> types = new ArrayList<>(Code.VALUES);
        types.addAll(List.of(Code.arrayOf(Code.INT), Code.arrayOf(Code.BOX)));
        for (Type type : types) {
            random.variables.get(type).forEach(slot -> code.load(type, slot).log(type));
        }
        code.load(Code.LONG, random.variable(Code.LONG)).op(LRETURN);
    }
}
