#pragma once

// Keeps the boot layer in the start-up cache: the JDK's modules and its three class loaders, which System.initPhase2
// would build the same in every run. The library skips that work if it finds them in the statics that it has for
// HotSpot's class-data archive.
namespace vm {

// False if the cache is off, the options change the graph, or the run must repeat or show every step of its boot.
bool may_archive_modules();

// Just before initPhase2. False if the cache does not have them. Throws JavaException.
bool restore_modules();
// Just after it.
void archive_modules();

}  // namespace vm
