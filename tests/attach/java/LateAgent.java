public class LateAgent {
  public static void agentmain(String arguments) {
    System.out.println("agent: " + arguments);
  }
}
