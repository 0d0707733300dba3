import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * Random expressions and statements. Statements are put between the operands of expressions, and all of them share a
 * few variables, so that what was loaded is often changed before it is used.
 */
final class RandomCode {
    private static final Type SUB = Type.getObjectType("Box$Sub");
    private static final int DEEPEST = 4;

    /** The slots of each type's variables, which keep their type through the whole method. */
    final Map<Type, List<Integer>> variables = new HashMap<>();
    /** From here on, slots are lent out for a moment, to any type. */
    int freeSlot;

    private final Dice dice;
    private final Code code;
    private final RandomCalls calls;
    private final Parts parts;
    private final int caution; // One in so many chances to fault is taken.
    private int depth;
    private int unconstructedObjects; // While there is one, a backward branch is not allowed.

    RandomCode(Dice dice, Code code, RandomCalls calls, Parts parts) {
        this.parts = parts;
        this.dice = dice;
        this.code = code;
        this.calls = calls;
        caution = dice.pick(List.of(3, 10, 30, 100));
    }

    private boolean risks() {
        return dice.oneIn(caution);
    }

    int variable(Type type) {
        return dice.pick(variables.get(type));
    }

    Type anyType() {
        return dice.oneIn(3) ? Code.INT : dice.pick(Code.VALUES);
    }

    void operands(List<Type> types) {
        for (Type type : types) {
            value(type);
            interfere();
        }
    }

    private void interfere() {
        if (depth < DEEPEST && dice.oneIn(4)) {
            statement();
        }
    }

    void value(Type type) {
        depth++;
        if (depth > DEEPEST || dice.below(DEEPEST + 1) < depth) {
            leaf(type);
        } else if (parts.write(code, () -> composite(type))) {
            code.method.visitVarInsn(type.getOpcode(ILOAD), variables.get(type).get(0));
        }
        depth--;
    }

    private void leaf(Type type) {
        switch (dice.below(8)) {
            case 0, 1 -> constant(type);
            case 2, 3 -> getField(code.load(Code.BOX, variable(Code.BOX)), type);
            case 4 -> code.field(GETSTATIC, "static" + Code.letter(type), type);
            default -> code.load(type, variable(type));
        }
    }

    private void constant(Type type) {
        if (type == Code.BOX && !risks()) {
            code.load(type, variable(type));
        } else {
            code.constant(type == Code.INT && dice.oneIn(2) ? dice.below(9) - 2 : dice.pick(Domain.all(type).constants()));
        }
    }

    private Type storedAs(Type type) {
        return type == Code.INT && dice.oneIn(3) ? dice.pick(Code.STORED.subList(0, 4)) : type;
    }

    private void getField(Code base, Type type) {
        accessField(base, GETFIELD, type);
    }

    private void accessField(Code base, int opcode, Type type) {
        if (dice.oneIn(8)) {
            base.field(opcode, "volatile" + Code.letter(type), type);
        } else {
            Type stored = storedAs(type);
            base.field(opcode, Code.fieldName(stored), stored);
        }
    }

    private void composite(Type type) {
        switch (dice.below(14)) {
            case 0 -> {
                operands(List.of(Code.BOX));
                getField(code, type);
            }
            case 1, 2 -> {
                Type element = storedAs(type);
                arrayAndIndex(element);
                code.op(element.getOpcode(IALOAD));
            }
            case 3 -> calls.call(code, type, this::operands);
            case 4 -> reshape(List.of(), List.of(type));
            case 5 -> { // x = value, kept on the stack
                value(type);
                code.op(type.getSize() == 1 ? DUP : DUP2).store(type, variable(type));
            }
            case 6 -> choice(type);
            case 7 -> throughLentSlot(type);
            case 8 -> {
                operands(List.of(Code.BOX));
                code.call(INVOKEVIRTUAL, "Box", "get" + Code.letter(type), "()" + type.getDescriptor());
            }
            default -> {
                if (type == Code.BOX) {
                    object();
                } else {
                    arithmetic(type);
                }
            }
        }
    }

    private void choice(Type type) {
        Label otherwise = new Label();
        Label done = new Label();
        branch(otherwise);
        value(type);
        code.jump(GOTO, done).bind(otherwise);
        value(type);
        code.bind(done);
    }

    /** The slot is free again, for another type or half of one, while its value is still on the stack. */
    private void throughLentSlot(Type type) {
        int before = freeSlot;
        int slot = before + dice.below(2);
        value(type);
        code.store(type, slot);
        freeSlot = slot + type.getSize();
        interfere();
        code.load(type, slot);
        freeSlot = before;
    }

    private void object() {
        if (dice.oneIn(3)) {
            operands(List.of(Code.BOX));
            code.op(CHECKCAST, risks() ? SUB : Code.BOX);
            return;
        }
        Type made = dice.oneIn(2) ? SUB : Code.BOX;
        code.op(NEW, made).op(DUP);
        unconstructedObjects++;
        operands(List.of(Code.INT));
        unconstructedObjects--;
        code.call(INVOKESPECIAL, made.getInternalName(), "<init>", "(I)V");
    }

    private void arithmetic(Type type) {
        boolean integral = type == Code.INT || type == Code.LONG;
        int kind = dice.below(12);
        if (kind == 0) {
            Type from = dice.pick(Code.NUMBERS);
            operands(List.of(from));
            code.convert(from, type);
        } else if (kind == 1) {
            operands(List.of(type));
            code.op(type == Code.INT ? dice.pick(List.of(INEG, I2B, I2C, I2S)) : type.getOpcode(INEG));
        } else if (kind == 2 && type == Code.INT) {
            compare();
        } else if (kind == 3 && type == Code.INT) {
            array(dice.pick(Code.STORED));
            code.op(ARRAYLENGTH);
        } else if (kind == 4 && type == Code.INT) {
            operands(List.of(Code.BOX));
            code.op(INSTANCEOF, SUB);
        } else if (kind == 5 && integral) {
            operands(List.of(type, Code.INT));
            code.op(type.getOpcode(dice.pick(List.of(ISHL, ISHR, IUSHR))));
        } else {
            operands(List.of(type, type));
            binary(type);
        }
    }

    private void binary(Type type) {
        boolean integral = type == Code.INT || type == Code.LONG;
        boolean bitwise = integral && dice.oneIn(3);
        int opcode = dice.pick(bitwise ? List.of(IAND, IOR, IXOR) : List.of(IADD, ISUB, ISUB, IMUL, IDIV, IREM));
        if ((opcode == IDIV || opcode == IREM) && integral && !risks() && !risks()) {
            code.op(type == Code.INT ? ICONST_1 : LCONST_1).op(type.getOpcode(IOR));
        }
        code.op(type.getOpcode(opcode));
    }

    private void compare() {
        int which = dice.below(5);
        Type type = Code.NUMBERS.get((which + 3) / 2);
        operands(List.of(type, type));
        code.op(LCMP + which);
    }

    private void array(Type element) {
        Type type = Code.arrayOf(element);
        if (variables.containsKey(type) && !dice.oneIn(3)) {
            code.load(type, variable(type));
        } else if (dice.oneIn(6) && (element != Code.BOX || risks())) {
            value(Code.INT);
            code.constant(risks() ? 12 : 2).op(IREM).constant(5).op(IADD).newArray(element);
        } else {
            value(Code.BOX);
            code.field(GETFIELD, Code.fieldName(type), type);
        }
        interfere();
    }

    private void arrayAndIndex(Type element) {
        array(element);
        if (dice.oneIn(3)) {
            code.constant(risks() ? -1 : dice.below(4));
        } else if (risks()) {
            code.load(Code.INT, variable(Code.INT));
        } else {
            value(Code.INT);
            code.constant(3).op(IAND);
        }
        interfere();
    }

    /** Jumps to `target` on a random condition. */
    void branch(Label target) {
        switch (dice.below(6)) {
            case 0 -> operands(List.of(Code.INT));
            case 1 -> compare();
            case 2 -> {
                boolean pair = dice.oneIn(2);
                operands(pair ? List.of(Code.BOX, Code.BOX) : List.of(Code.BOX));
                code.jump((pair ? IF_ACMPEQ : IFNULL) + dice.below(2), target);
                return;
            }
            default -> {
                operands(List.of(Code.INT, Code.INT));
                code.jump(IF_ICMPEQ + dice.below(6), target);
                return;
            }
        }
        code.jump(IFEQ + dice.below(6), target);
    }

    /** Leaves the stack as it was. */
    void statement() {
        parts.write(code, this::writeStatement);
    }

    private void writeStatement() {
        depth++;
        Type type = anyType();
        switch (dice.below(18)) {
            case 0, 1, 2 -> code.increment(variable(Code.INT), dice.oneIn(8) ? -300 : dice.below(5) - 2);
            case 3, 4, 5 -> {
                operands(List.of(Code.BOX, type));
                accessField(code, PUTFIELD, type);
            }
            case 6, 7 -> {
                Type element = storedAs(type);
                arrayAndIndex(element);
                operands(List.of(type));
                code.op(element.getOpcode(IASTORE));
            }
            case 8 -> calls.call(code, Type.VOID_TYPE, this::operands);
            case 9 -> rareStatement();
            case 10 -> {
                Label skip = new Label();
                branch(skip);
                assignment(type);
                code.bind(skip);
            }
            case 11 -> {
                value(Code.BOX);
                code.call(INVOKESTATIC, "Box", "disturb", "(LBox;)V");
            }
            default -> assignment(type);
        }
        depth--;
    }

    private void assignment(Type type) {
        value(type);
        consume(type);
    }

    private void rareStatement() {
        switch (dice.below(5)) {
            case 0 -> code.call(INVOKESTATIC, "Log", "collect", "()V");
            case 1 -> {
                value(Code.BOX);
                code.op(DUP).op(MONITORENTER).op(MONITOREXIT);
            }
            case 2 -> {
                Type element = dice.pick(List.of(Code.INT, Code.BOX));
                array(element);
                code.store(Code.arrayOf(element), variable(Code.arrayOf(element)));
            }
            default -> countedLoop();
        }
    }

    private void countedLoop() {
        if (unconstructedObjects > 0) {
            return;
        }
        int counter = freeSlot++;
        Label done = new Label();
        Label top = code.constant(0).store(Code.INT, counter).here();
        code.load(Code.INT, counter).constant(dice.below(4)).jump(IF_ICMPGE, done);
        assignment(anyType());
        code.increment(counter, 1).jump(GOTO, top).bind(done);
        freeSlot--;
    }

    /** Takes the top value to where it will be seen, or drops it, which must not drop its fault. */
    private void consume(Type type) {
        switch (dice.below(8)) {
            case 0 -> code.log(type);
            case 1 -> code.op(type.getSize() == 1 ? POP : POP2);
            case 2 -> code.field(PUTSTATIC, "static" + Code.letter(type), type);
            default -> code.store(type, variable(type));
        }
    }

    /** Turns the top of the stack from one list of types into another, by way of random shuffles. */
    void reshape(List<Type> from, List<Type> to) {
        List<Type> stack = new ArrayList<>(from);
        for (int steps = dice.below(6); steps > 0; steps--) {
            Shuffle shuffle = dice.pick(List.of(Shuffle.values()));
            while (shuffle.apply(stack) == null && stack.size() < 5) {
                stack.add(anyType());
                operands(stack.subList(stack.size() - 1, stack.size()));
            }
            if (shuffle.apply(stack) != null) {
                stack = shuffle.apply(stack);
                code.op(shuffle.opcode);
                interfere();
            }
        }
        while (stack.size() > to.size() || !stack.equals(to.subList(0, stack.size()))) {
            reduce(stack, to);
        }
        operands(to.subList(stack.size(), to.size()));
    }

    private void reduce(List<Type> stack, List<Type> wanted) {
        int top = stack.size() - 1;
        Type type = stack.remove(top);
        if (type != Code.BOX && top > 0 && stack.get(top - 1) == type) {
            binary(type);
        } else if (type != Code.BOX && top < wanted.size() && wanted.get(top) != type && wanted.get(top) != Code.BOX) {
            code.convert(type, wanted.get(top));
            stack.add(wanted.get(top));
        } else {
            consume(type);
        }
    }
}
