import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/** Every instruction, with the operands to try it on. */
final class Operations {
    record Operation(String name, List<Domain> operands, List<Type> results, Consumer<Code> emit) {}

    private static final List<String> CONDITIONS = List.of("eq", "ne", "lt", "ge", "gt", "le");
    private static final Type SUB = Type.getObjectType("Box$Sub");
    private static final int NARROW_SLOT = 60;
    private static final int WIDE_SLOT = 300;

    private final List<Operation> all = new ArrayList<>();
    private final Domain ints = Domain.of("INTS");
    private final Domain boxes = Domain.of("BOXES");

    static List<Operation> all() {
        Operations table = new Operations();
        table.arithmetic();
        table.conversions();
        table.comparisons();
        table.switches();
        table.locals();
        table.arrays();
        table.fields();
        table.objects();
        table.subroutines();
        table.shuffles(List.of());
        return table.all;
    }

    private void add(String name, Type result, Consumer<Code> emit, Domain... operands) {
        all.add(new Operation(name, List.of(operands), result == null ? List.of() : List.of(result), emit));
    }

    private static String prefix(Type type) {
        return String.valueOf("zbcsilfda".charAt(Code.STORED.indexOf(type)));
    }

    private void arithmetic() {
        for (Type type : Code.NUMBERS) {
            Domain values = Domain.all(type);
            List<String> binary = List.of("add", "sub", "mul", "div", "rem");
            for (String name : binary) {
                int opcode = type.getOpcode(IADD + 4 * binary.indexOf(name));
                add(prefix(type) + name, type, c -> c.op(opcode), values, values);
            }
            add(prefix(type) + "neg", type, c -> c.op(type.getOpcode(INEG)), values);
        }
        List<String> bitwise = List.of("shl", "shr", "ushr", "and", "or", "xor");
        for (Type type : List.of(Code.INT, Code.LONG)) {
            for (String name : bitwise) {
                int opcode = type.getOpcode(ISHL + 2 * bitwise.indexOf(name));
                add(prefix(type) + name, type, c -> c.op(opcode), Domain.all(type), opcode < IAND ? ints : Domain.all(type));
            }
        }
    }

    private void conversions() {
        for (Type from : Code.NUMBERS) {
            for (Type to : Code.NUMBERS) {
                String name = from == to ? prefix(from) + "move" : prefix(from) + 2 + prefix(to);
                add(name, to, c -> c.convert(from, to), Domain.all(from));
            }
        }
        add("i2b", Code.INT, c -> c.op(I2B), ints);
        add("i2c", Code.INT, c -> c.op(I2C), ints);
        add("i2s", Code.INT, c -> c.op(I2S), ints);
        add("nop", Code.BOX, c -> c.op(NOP), boxes);
    }

    private void comparisons() {
        List<String> names = List.of("lcmp", "fcmpl", "fcmpg", "dcmpl", "dcmpg");
        for (String name : names) {
            int opcode = LCMP + names.indexOf(name);
            Domain values = Domain.all(Code.NUMBERS.get((names.indexOf(name) + 3) / 2));
            add(name, Code.INT, c -> c.op(opcode), values, values);
            for (String condition : CONDITIONS) {
                int branch = IFEQ + CONDITIONS.indexOf(condition);
                add(name + "_if" + condition, null, c -> c.op(opcode).branchToInt(branch).log(Code.INT), values, values);
            }
        }
        for (String condition : CONDITIONS) {
            branch("if" + condition, IFEQ + CONDITIONS.indexOf(condition), ints);
            branch("if_icmp" + condition, IF_ICMPEQ + CONDITIONS.indexOf(condition), ints, ints);
        }
        branch("if_acmpeq", IF_ACMPEQ, boxes, boxes);
        branch("if_acmpne", IF_ACMPNE, boxes, boxes);
        branch("ifnull", IFNULL, boxes);
        branch("ifnonnull", IFNONNULL, boxes);
    }

    private void branch(String name, int opcode, Domain... operands) {
        add(name, null, c -> c.branchToInt(opcode).log(Code.INT), operands);
    }

    private void switches() {
        for (int low : new int[] {Integer.MIN_VALUE, -1, 31, Integer.MAX_VALUE - 2}) {
            add("tableswitch" + Integer.toHexString(low), Code.INT, c -> emitSwitch(c, true, low, low + 1, low + 2), ints);
        }
        add("lookupswitch0", Code.INT, c -> emitSwitch(c, false), ints);
        add("lookupswitch1", Code.INT, c -> emitSwitch(c, false, 0), ints);
        add("lookupswitch4", Code.INT, c -> emitSwitch(c, false, Integer.MIN_VALUE, -1, 64, Integer.MAX_VALUE), ints);
        add("lookupswitch15", Code.INT, c -> emitSwitch(c, false, Edges.INTS), ints);
    }

    private static void emitSwitch(Code code, boolean dense, int... keys) {
        Label[] cases = new Label[keys.length];
        java.util.Arrays.setAll(cases, i -> new Label());
        Label other = new Label();
        Label done = new Label();
        if (dense) {
            code.next().visitTableSwitchInsn(keys[0], keys[keys.length - 1], other, cases);
        } else {
            code.next().visitLookupSwitchInsn(other, keys, cases);
        }
        for (int i = 0; i < cases.length; i++) {
            code.bind(cases[i]).constant(i).jump(GOTO, done);
        }
        code.bind(other).constant(-1).bind(done);
    }

    private void locals() {
        for (int slot : new int[] {NARROW_SLOT, WIDE_SLOT}) {
            for (int amount : new int[] {-32768, -129, -128, 0, 1, 127, 128, 32767}) {
                add("iinc" + slot + "_" + Integer.toHexString(amount), Code.INT,
                        c -> c.store(Code.INT, slot).increment(slot, amount).load(Code.INT, slot), ints);
            }
        }
        // The frame offset of the last needs more than 16 bits.
        for (int slot : new int[] {255, WIDE_SLOT, 9000}) {
            for (Type type : Code.VALUES) {
                add("wide" + slot + prefix(type), type, c -> c.store(type, slot).load(type, slot), Domain.few(type));
            }
        }
    }

    private void arrays() {
        Domain indexes = Domain.of("INDEXES");
        Domain lengths = Domain.of("LENGTHS");
        for (Type element : Code.STORED) {
            Domain arrays = Domain.of("ARRAYS_" + Code.letter(element));
            add(prefix(element) + "aload", Code.onStack(element), c -> c.op(element.getOpcode(IALOAD)), arrays, indexes);
            add(prefix(element) + "astore", null, c -> {
                arrays.loadArray(c.op(element.getOpcode(IASTORE)));
                c.log(Code.BOX);
            }, arrays, indexes, Domain.few(element));
            add(prefix(element) + "newarray", Code.arrayOf(element), c -> c.newArray(element), lengths);
        }
        add("arraylength", Code.INT, c -> c.op(ARRAYLENGTH), Domain.of("ARRAYS_I"));
        add("multianewarray", null, c -> {
            c.next().visitMultiANewArrayInsn("[[[J", 2);
            c.log(Code.BOX);
        }, lengths, lengths);
    }

    private void fields() {
        for (Type type : Code.STORED) {
            String field = Code.fieldName(type);
            String shared = "static" + Code.letter(type);
            add(prefix(type) + "getfield", Code.onStack(type), c -> c.field(GETFIELD, field, type), boxes);
            add(prefix(type) + "putfield", null, c -> {
                boxes.loadArray(c.field(PUTFIELD, field, type));
                c.call(INVOKESTATIC, "Log", "fields", "([LBox;)V");
            }, boxes, Domain.all(type));
            add(prefix(type) + "static", Code.onStack(type),
                    c -> c.field(PUTSTATIC, shared, type).field(GETSTATIC, shared, type), Domain.all(type));
            add(prefix(type) + "return", Code.onStack(type), c -> c.call(INVOKESTATIC, EdgeGenerator.RETURNS, "pass",
                    Type.getMethodDescriptor(type, Code.onStack(type))), Domain.all(type));
        }
    }

    private void objects() {
        add("checkcast", Code.BOX, c -> c.op(CHECKCAST, SUB), boxes);
        add("instanceof", Code.INT, c -> c.op(INSTANCEOF, SUB), boxes);
        add("instanceof_array", Code.INT, c -> c.op(INSTANCEOF, Code.arrayOf(SUB)), Domain.of("ARRAYS_L"));
        add("invokevirtual", Code.INT, c -> c.call(INVOKEVIRTUAL, "Box", "getI", "()I"), boxes);
        add("monitors", null, c -> c.op(DUP).op(MONITORENTER).op(MONITOREXIT), boxes);
        add("new", Code.BOX,
                c -> c.op(NEW, SUB).op(DUP_X1).op(SWAP).call(INVOKESPECIAL, "Box$Sub", "<init>", "(I)V"), ints);
        add("athrow", null, c -> {
            Label skip = new Label();
            c.jump(IFNULL, skip).constant(null).op(ATHROW).bind(skip);
        }, boxes);
    }

    private void subroutines() {
        for (int slot : new int[] {NARROW_SLOT, WIDE_SLOT}) {
            add("jsr" + slot, Code.LONG, c -> {
                Label routine = new Label();
                Label done = new Label();
                c.jump(JSR, routine).jump(JSR, routine).jump(GOTO, done);
                c.bind(routine).store(Code.BOX, slot).constant(3L).op(LMUL).next().visitVarInsn(RET, slot);
                c.bind(done);
            }, Domain.few(Code.LONG));
        }
        // ASM chooses goto_w and jsr_w for a target that lies far behind.
        add("goto_w_jsr_w", null, c -> {
            Label routine = new Label();
            Label out = new Label();
            Label far = new Label();
            Label done = new Label();
            c.jump(GOTO, far);
            c.bind(routine).store(Code.BOX, NARROW_SLOT).constant(7).log(Code.INT).next().visitVarInsn(RET, NARROW_SLOT);
            c.bind(out).jump(GOTO, done);
            for (int i = 0; i < 33000; i++) {
                c.method.visitInsn(NOP);
            }
            c.bind(far).jump(JSR, routine).jump(GOTO, out).bind(done);
        });
    }

    /** Each form of each shuffle, over values of one word and of two. */
    private void shuffles(List<Type> stack) {
        int words = stack.stream().mapToInt(Type::getSize).sum();
        for (Shuffle shuffle : Shuffle.values()) {
            if (words == shuffle.taken + shuffle.passed && shuffle.apply(stack) != null) {
                String name = shuffle.name().toLowerCase() + "_" + String.join("", stack.stream().map(Operations::prefix).toList());
                all.add(new Operation(name, stack.stream().map(Domain::few).toList(), shuffle.apply(stack),
                        c -> c.op(shuffle.opcode)));
            }
        }
        if (words < 4) {
            Type narrow = List.of(Code.INT, Code.FLOAT, Code.BOX, Code.INT).get(stack.size());
            for (Type type : stack.isEmpty() ? Code.VALUES : List.of(narrow, stack.size() == 1 ? Code.DOUBLE : Code.LONG)) {
                List<Type> deeper = new ArrayList<>(stack);
                deeper.add(type);
                shuffles(deeper);
            }
        }
    }
}
