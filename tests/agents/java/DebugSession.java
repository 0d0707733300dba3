import com.sun.jdi.*;
import com.sun.jdi.event.*;
import com.sun.jdi.request.*;
import java.util.*;

/** Debugs Debugged through JDI, under the launcher that is given, and prints what it sees. */
public class DebugSession extends JdiSession {
    static ReferenceType type;
    static ThreadReference thread;

    static Method method(String name) {
        return type.methodsByName(name).get(0);
    }

    static void runTo(Location place) throws InterruptedException {
        thread = once(requests.createBreakpointRequest(place), BreakpointEvent.class).thread();
    }

    static void step(int depth) throws InterruptedException {
        StepRequest request = requests.createStepRequest(thread, StepRequest.STEP_LINE, depth);
        request.addClassExclusionFilter("java.*");
        request.addClassExclusionFilter("jdk.*");
        request.addCountFilter(1);
        once(request, StepEvent.class);
    }

    static void show(String label, int frames) throws Exception {
        System.out.println(label + ", holding " + thread.ownedMonitors().size());
        for (StackFrame frame : thread.frames(0, frames)) {
            StringBuilder line = new StringBuilder("  " + frame.location().method().name() + ":" + frame.location().lineNumber());
            for (LocalVariable local : frame.visibleVariables()) {
                Value value = frame.getValue(local);
                boolean isPlain = value instanceof PrimitiveValue || value instanceof StringReference;
                line.append(" ").append(local.name()).append("=").append(isPlain ? value : local.typeName());
            }
            System.out.println(line);
        }
    }

    static void set(StackFrame frame, String name, Value value) throws Exception {
        frame.setValue(frame.visibleVariableByName(name), value);
    }

    static void framesThatWereCompiled() throws Exception {
        runTo(method("mark").location());
        show("below a breakpoint", 3);
        set(thread.frame(1), "text", vm.mirrorOf("a longer text"));
        set(thread.frame(2), "last", vm.mirrorOf(-1.0));
        show("after writes", 3);
        runTo(method("count").location());
        show("in a getter", 3);
        thread.forceEarlyReturn(vm.mirrorOf(500));
        var write = once(requests.createModificationWatchpointRequest(type.fieldByName("count")), ModificationWatchpointEvent.class);
        System.out.println("writes " + write.valueToBe() + " over " + write.valueCurrent());
        set(thread.frame(0), "small", vm.mirrorOf(11));
        thread.popFrames(thread.frame(0));
        show("after a pop", 2);
        var read = once(requests.createAccessWatchpointRequest(type.fieldByName("count")), AccessWatchpointEvent.class);
        show("reads " + read.valueCurrent(), 2);
        step(StepRequest.STEP_OUT);
        step(StepRequest.STEP_OVER);
        show("out and over", 1);
    }

    static void exceptions() throws Exception {
        runTo(method("mark").location());
        for (int time = 0; time < 2; time++) {
            ExceptionRequest request = requests.createExceptionRequest(null, true, true);
            request.addClassFilter("Debugged");
            ExceptionEvent thrown = once(request, ExceptionEvent.class);
            System.out.println(thrown.exception().type().name() + " at " + thrown.location() + " to " + thrown.catchLocation());
            if (time != 0) break;
            set(thread.frame(0), "right", vm.mirrorOf(2));
            thread.popFrames(thread.frame(0));
        }
        step(StepRequest.STEP_OVER);
        show("in the handler", 1);
    }

    static void calls() throws Exception {
        runTo(method("mark").location());
        step(StepRequest.STEP_OUT);
        for (int time = 0; time < 2; time++) step(StepRequest.STEP_INTO);
        MethodExitRequest exits = requests.createMethodExitRequest();
        exits.addClassFilter("Debugged");
        MethodExitEvent exit = once(exits, MethodExitEvent.class);
        System.out.println(exit.method().name() + " returns " + exit.returnValue());
        MethodEntryRequest entries = requests.createMethodEntryRequest();
        entries.addClassFilter("Debugged");
        System.out.println("enters " + once(entries, MethodEntryEvent.class).method().name());

        System.out.println("evaluates " + ((ClassType) type).invokeMethod(thread, method("parse"), List.of(vm.mirrorOf("abc")), 0));
        vm.redefineClasses(Map.of(type, Agent.rewritten(Agent.fileOf("Debugged"), Agent.texts(text -> text.replace("old", "new")))));
        System.out.println("obsolete " + thread.frame(0).location().method().isObsolete() + " " + thread.frame(1).location().method().isObsolete());
        thread.popFrames(thread.frame(0));
    }

    static void threads() throws Exception {
        runTo(method("mark").location());
        ThreadReference spinner = vm.allThreads().stream().filter(each -> each.name().equals("spinner")).findFirst().orElseThrow();
        System.out.println(spinner.threadGroup().name() + " " + spinner.isSuspended() + " " + type.instances(0).size());
        for (StackFrame frame : spinner.frames()) {
            if (frame.location().method().name().equals("spin")) set(frame, "answer", vm.mirrorOf(42));
        }
        ((ClassType) type).setValue(type.fieldByName("mustSpin"), vm.mirrorOf(false));
        System.out.println("ends " + once(requests.createThreadDeathRequest(), ThreadDeathEvent.class).thread().name());
    }

    public static void main(String[] launcher) throws Exception {
        debug(launcher, "transport=dt_socket", "Debugged", (process, mainClass) -> {
            type = mainClass;
            framesThatWereCompiled();
            exceptions();
            calls();
            threads();
            await(VMDeathEvent.class);
            vm.resume();
            System.out.println(new String(process.getInputStream().readAllBytes()) + "status " + process.waitFor());
        });
    }
}
