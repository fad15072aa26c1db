#pragma once

#include <deque>
#include <string>

namespace flockd::viewer {

// Short messages for the user, shown for a few seconds and also written to standard error.
class Notices {
 public:
  struct Notice {
    std::string text;
    bool is_error = false;
    double until = 0;
  };

  void tell(const std::string& text) { add(text, false); }
  void warn(const std::string& text) { add(text, true); }
  const std::deque<Notice>& current();

 private:
  void add(const std::string& text, bool is_error);

  std::deque<Notice> notices_;
};

}  // namespace flockd::viewer
