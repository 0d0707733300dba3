import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;

/** Writes calls of every kind, and a new callee for each. */
final class RandomCalls {
    private enum Kind { STATIC, VIRTUAL, SPECIAL, INTERFACE, HANDLE, DYNAMIC }

    private static final Handle LINK = new Handle(H_INVOKESTATIC, "Runner", "link",
            "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
                    + "Ljava/lang/invoke/CallSite;", false);

    final ClassWriter contract = new ClassWriter(0);
    private final Dice dice;
    private final ClassWriter writer;
    private final String owner;
    private final boolean modern;
    private int count;

    RandomCalls(Dice dice, ClassWriter writer, String owner, boolean modern) {
        this.dice = dice;
        this.writer = writer;
        this.owner = owner;
        this.modern = modern;
        contract.visit(V1_5, ACC_INTERFACE | ACC_ABSTRACT, interfaceOf(owner), null, "java/lang/Object", null);
    }

    static String interfaceOf(String owner) {
        return owner + "$Calls";
    }

    /** `pushArguments` pushes a value of each type that it is given. */
    void call(Code code, Type result, Consumer<List<Type>> pushArguments) {
        List<Type> parameters = new ArrayList<>();
        for (int left = dice.below(dice.oneIn(3) ? 10 : 4); left > 0; left--) {
            parameters.add(dice.pick(Code.VALUES));
        }
        // A method handle would convert a narrow result where `ireturn` does, so only plain calls have them.
        Kind kind = modern && dice.oneIn(20) ? dice.pick(List.of(Kind.HANDLE, Kind.DYNAMIC)) : Kind.values()[dice.below(4)];
        Type declared = result == Code.INT && kind.ordinal() < 4 ? dice.pick(Code.STORED.subList(0, 5)) : result;
        String name = "callee" + count++;
        String descriptor = Type.getMethodDescriptor(declared, parameters.toArray(Type[]::new));

        boolean hasReceiver = kind == Kind.VIRTUAL || kind == Kind.SPECIAL || kind == Kind.INTERFACE;
        int access = kind == Kind.SPECIAL ? ACC_PRIVATE : hasReceiver ? ACC_PUBLIC : ACC_STATIC;
        access |= (dice.oneIn(6) ? ACC_SYNCHRONIZED : 0) | (dice.oneIn(4) ? ACC_FINAL : 0);
        writeCallee(new Code(writer, access, name, descriptor), hasReceiver ? 1 : 0, parameters, result);

        if (hasReceiver && dice.oneIn(100)) {
            code.constant(null);
        } else if (hasReceiver) {
            code.load(Code.BOX, 0);
        } else if (kind == Kind.HANDLE) {
            code.constant(new Handle(H_INVOKESTATIC, owner, name, descriptor, false));
        }
        pushArguments.accept(parameters);
        switch (kind) {
            case STATIC -> code.call(INVOKESTATIC, owner, name, descriptor);
            case VIRTUAL -> code.call(INVOKEVIRTUAL, owner, name, descriptor);
            case SPECIAL -> code.call(INVOKESPECIAL, owner, name, descriptor);
            case HANDLE -> code.call(INVOKEVIRTUAL, "java/lang/invoke/MethodHandle", "invokeExact", descriptor);
            case DYNAMIC -> code.next().visitInvokeDynamicInsn(name, descriptor, LINK);
            case INTERFACE -> {
                contract.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, name, descriptor, null, null).visitEnd();
                code.call(INVOKEINTERFACE, interfaceOf(owner), name, descriptor);
            }
        }
    }

    /** It may change the heap and collect before it shows its arguments, which it then overwrites. */
    private void writeCallee(Code code, int slot, List<Type> parameters, Type result) {
        boolean trivial = dice.oneIn(4);
        if (!trivial && dice.oneIn(6)) {
            code.call(INVOKESTATIC, "Log", "collect", "()V");
        }
        if (!trivial && dice.oneIn(2)) {
            code.field(GETSTATIC, "staticL", Code.BOX).call(INVOKESTATIC, "Box", "disturb", "(LBox;)V");
        }
        boolean hasResult = result == Type.VOID_TYPE;
        for (Type type : parameters) {
            if (!hasResult && type == result) {
                code.load(type, slot);
                hasResult = true;
            }
            if (!trivial) {
                code.load(type, slot).log(type).constant(dice.pick(Domain.few(type).constants())).store(type, slot);
            }
            slot += type.getSize();
        }
        if (!hasResult) {
            code.field(GETSTATIC, "static" + Code.letter(result), result);
        }
        code.op(result.getOpcode(IRETURN)).end();
    }
}
