// The whole command is in libjvm.so, where it shares the VM's code.
extern "C" int codelet_main(int count, char** words);

int main(int count, char** words) { return codelet_main(count, words); }
