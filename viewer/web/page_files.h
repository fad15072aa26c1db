#pragma once

#include <string_view>

namespace flockd::web {

struct PageFile {
  std::string_view path, type, content;
};

// One of the page's files, which are built into the program, or null.
const PageFile* findPageFile(std::string_view path);

}  // namespace flockd::web
