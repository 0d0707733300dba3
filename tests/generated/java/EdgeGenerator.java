import static org.objectweb.asm.Opcodes.*;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.Type;

/**
 * EdgeGenerator FOLDER writes a class for each of the Operations. It has a method for each choice of where the operands
 * come from and where the result goes, which tries the operation on its edge values.
 */
public final class EdgeGenerator {
    static final String RETURNS = "Edge$Returns";

    private enum Source { LOCAL, CONSTANT, FIELD, ELEMENT, COMPUTED }

    private enum Sink { LOCAL, OPERAND, FIELD, STACK, BRANCH }

    // Beyond these, a seeded sample stands for the whole.
    private static final int MOST_SOURCE_CHOICES = 25;
    private static final int MOST_CONSTANT_CHOICES = 225;

    // Slot 0 holds the Box for results, and then each operand has its value, its Box, its Domain and an index.
    private static final int RESULT_BOX = 0;
    private static final int VALUE = 1;
    private static final int HOLDER = 3;
    private static final int ARRAY = 4;
    private static final int INDEX = 5;
    private static final int SLOTS_PER_OPERAND = 5;
    private static final int RESULT = 30;

    private final Operations.Operation operation;
    private final List<Source> sources;
    private final Sink sink;
    private final Code code;

    private EdgeGenerator(Operations.Operation operation, List<Source> sources, Sink sink, Code code) {
        this.operation = operation;
        this.sources = sources;
        this.sink = sink;
        this.code = code;
    }

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        ClassWriter returns = Code.newClass(V1_5, RETURNS, "java/lang/Object");
        for (Type type : Code.STORED) {
            new Code(returns, ACC_STATIC, "pass", Type.getMethodDescriptor(type, Code.onStack(type)))
                    .load(type, 0).op(type.getOpcode(IRETURN)).end();
        }
        Code.save(returns, folder, RETURNS);
        for (Operations.Operation operation : Operations.all()) {
            writeClass(operation, folder);
        }
    }

    private static void writeClass(Operations.Operation operation, Path folder) throws IOException {
        String name = "Edge_" + operation.name();
        ClassWriter writer = Code.newClass(V1_5, name, "java/lang/Object", "java/lang/Runnable");
        Code run = new Code(writer, ACC_PUBLIC, "run", "()V");
        List<List<Source>> choices = Collections.nCopies(operation.operands().size(), List.of(Source.values()));
        for (List<Source> sources : sample(choices, MOST_SOURCE_CHOICES * Math.max(1, choices.size() - 1), name)) {
            for (Sink sink : operation.results().isEmpty() ? new Sink[] {Sink.STACK} : Sink.values()) {
                String method = String.join("_", sources.stream().map(Source::name).toList()) + "_to_" + sink;
                new EdgeGenerator(operation, sources, sink, new Code(writer, ACC_STATIC, method, "()V")).writeMethod();
                run.call(INVOKESTATIC, name, method, "()V");
                run.constant(name + "." + method).call(INVOKESTATIC, "Log", "report", "(Ljava/lang/String;)V");
            }
        }
        run.op(RETURN).end();
        Code.save(writer, folder, name);
    }

    /** Ways to take one item from each list. */
    private static <T> List<List<T>> sample(List<List<T>> lists, int most, String seed) {
        List<List<T>> ways = new ArrayList<>(List.of(List.of()));
        for (List<T> list : lists) {
            List<List<T>> longer = new ArrayList<>();
            for (List<T> way : ways) {
                for (T item : list) {
                    longer.add(new ArrayList<>(way));
                    longer.get(longer.size() - 1).add(item);
                }
            }
            ways = longer;
        }
        if (ways.size() > most) {
            Collections.shuffle(ways, new Random(seed.hashCode()));
        }
        return ways.subList(0, Math.min(most, ways.size()));
    }

    private static int slot(int operand, int which) {
        return operand * SLOTS_PER_OPERAND + which;
    }

    private void newBox(int slot) {
        code.op(NEW, Code.BOX).op(DUP).constant(0).call(INVOKESPECIAL, "Box", "<init>", "(I)V").store(Code.BOX, slot);
    }

    private void writeMethod() {
        newBox(RESULT_BOX);
        List<List<Object>> constants = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            Domain domain = operation.operands().get(i);
            constants.add(sources.get(i) == Source.CONSTANT ? domain.constants() : List.of("unused"));
            newBox(slot(i, HOLDER));
            domain.loadArray(code);
            code.store(Code.BOX, slot(i, ARRAY));
        }
        // The sinks differ only after the operation, so one of them gets all the pairs of constants.
        int most = sink == Sink.STACK ? MOST_CONSTANT_CHOICES : Edges.INTS.length;
        loopOver(0, sample(constants, most, operation.name() + sink));
        code.op(RETURN).end();
    }

    private void loopOver(int operand, List<List<Object>> constants) {
        if (operand == sources.size()) {
            constants.forEach(this::tryOnce);
        } else if (sources.get(operand) == Source.CONSTANT) {
            loopOver(operand + 1, constants);
        } else {
            int index = slot(operand, INDEX);
            Label top = code.constant(0).store(Code.INT, index).here();
            Type type = operation.operands().get(operand).type();
            loadElement(operand, type).store(type, slot(operand, VALUE));
            code.load(Code.BOX, slot(operand, HOLDER)).load(type, slot(operand, VALUE));
            code.field(PUTFIELD, Code.fieldName(type), type);
            loopOver(operand + 1, constants);
            code.increment(index, 1).load(Code.INT, index).load(Code.BOX, slot(operand, ARRAY)).op(ARRAYLENGTH);
            code.jump(IF_ICMPLT, top);
        }
    }

    private Code loadElement(int operand, Type type) {
        return code.load(Code.BOX, slot(operand, ARRAY)).load(Code.INT, slot(operand, INDEX)).op(type.getOpcode(IALOAD));
    }

    private void tryOnce(List<Object> constants) {
        Label start = new Label();
        Label end = new Label();
        Label handler = new Label();
        Label done = new Label();
        code.method.visitTryCatchBlock(start, end, handler, "java/lang/RuntimeException");
        code.bind(start);
        List<Type> results = operation.results();
        if (sink == Sink.FIELD) {
            code.load(Code.BOX, RESULT_BOX);
        }
        for (int i = 0; i < sources.size(); i++) {
            push(i, constants.get(i));
        }
        operation.emit().accept(code);
        for (int i = results.size() - 1; i >= 0; i--) {
            // Only the lowest result lies on the Box.
            consume(results.get(i), sink == Sink.FIELD && i > 0 ? Sink.LOCAL : sink);
        }
        code.bind(end).jump(GOTO, done).bind(handler).logException().bind(done);
        int last = sources.size() - 1;
        if (sink == Sink.OPERAND && sources.get(last) != Source.CONSTANT) {
            Type type = operation.operands().get(last).type();
            loadElement(last, type).store(type, slot(last, VALUE));
        }
    }

    private void push(int operand, Object constant) {
        Type type = operation.operands().get(operand).type();
        switch (sources.get(operand)) {
            case LOCAL -> code.load(type, slot(operand, VALUE));
            case CONSTANT -> code.constant(constant);
            case FIELD -> code.load(Code.BOX, slot(operand, HOLDER)).field(GETFIELD, Code.fieldName(type), type);
            case ELEMENT -> loadElement(operand, type);
            case COMPUTED -> {
                code.load(type, slot(operand, VALUE));
                if (Code.isReference(type)) {
                    code.op(CHECKCAST, type);
                } else {
                    code.op(type.getOpcode(INEG)).op(type.getOpcode(INEG));
                }
            }
        }
    }

    private void consume(Type type, Sink where) {
        int operand = slot(sources.size() - 1, VALUE); // As in `b = a - b`.
        switch (where) {
            case LOCAL -> code.store(type, RESULT).load(type, RESULT).log(type);
            case OPERAND -> code.store(type, operand).load(type, operand).log(type);
            case STACK -> code.log(type);
            case FIELD -> code.field(PUTFIELD, Code.fieldName(type), type)
                    .load(Code.BOX, RESULT_BOX).field(GETFIELD, Code.fieldName(type), type).log(type);
            case BRANCH -> {
                if (type.getSort() > Type.INT && !Code.isReference(type)) {
                    int index = Code.NUMBERS.indexOf(type);
                    code.op(new int[] {0, LCONST_0, FCONST_0, DCONST_0}[index]).op(new int[] {0, LCMP, FCMPL, DCMPG}[index]);
                }
                code.branchToInt(Code.isReference(type) ? IFNULL : IFGT).log(Code.INT);
            }
        }
    }
}
