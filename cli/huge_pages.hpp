// With small pages, a large simulation spends much of its time finding them, and a check on taking them.
#pragma once

namespace capsched::cli {

/// Asks the system to back the heap's next growth with huge pages. It is only advice, and memory that is
/// not touched costs nothing. It changes the whole process, so it belongs to the program, not the library.
void prefer_huge_pages();

}  // namespace capsched::cli
