#include "viewer/web/page_files.h"

#include <algorithm>
#include <array>

// The assembler reads the file, since the script is made only during the build.
#define FLOCKD_TEXT_FROM_FILE(name, path)                                             \
  asm(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection"); \
  extern "C" [[gnu::visibility("hidden")]] const char name[]

FLOCKD_TEXT_FROM_FILE(kPageHtml, FLOCKD_PAGE "/index.html");
FLOCKD_TEXT_FROM_FILE(kPageStyle, FLOCKD_PAGE "/page.css");
FLOCKD_TEXT_FROM_FILE(kPageScript, FLOCKD_BUNDLE);

namespace flockd::web {

const PageFile* findPageFile(std::string_view path) {
  static const std::array<PageFile, 3> kFiles{{{"/", "text/html", kPageHtml},
                                               {"/page.css", "text/css", kPageStyle},
                                               {"/page.js", "text/javascript", kPageScript}}};
  const auto found = std::ranges::find(kFiles, path, &PageFile::path);
  return found == kFiles.end() ? nullptr : &*found;
}

}  // namespace flockd::web
