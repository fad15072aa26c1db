#pragma once

#include <string>
#include <utility>
#include <vector>

#include "common/error.h"

namespace flockd {

// While one lives, this thread's changes to a world are accepted even if they leave an agent unable
// to stop in time. It is for commands that were stored, since nobody is there to correct them.
class LenientScope {
 public:
  LenientScope() : outer_(std::exchange(current(), this)) {}
  LenientScope(const LenientScope&) = delete;
  LenientScope& operator=(const LenientScope&) = delete;
  ~LenientScope() { current() = outer_; }

  // Throws an InputError with this sentence, unless it is empty or a scope lives.
  static void refuse(const std::string& sentence) {
    if (sentence.empty()) return;
    if (current() == nullptr) throw InputError("unsafe", sentence);
    current()->excused_.push_back(sentence);
  }

  const std::vector<std::string>& excused() const { return excused_; }

 private:
  static LenientScope*& current() {
    thread_local LenientScope* scope = nullptr;
    return scope;
  }

  LenientScope* outer_;
  std::vector<std::string> excused_;
};

}  // namespace flockd
