#include "engine/sim/execution/abandon.h"

#include <utility>

#include "common/error.h"

namespace flockd {
namespace {

thread_local const std::atomic<bool>* abandon_flag = nullptr;

}  // namespace

AbandonScope::AbandonScope(const std::atomic<bool>* flag)
    : outer_(std::exchange(abandon_flag, flag)) {}

AbandonScope::~AbandonScope() { abandon_flag = outer_; }

const std::atomic<bool>* AbandonScope::current() { return abandon_flag; }

void throwAbandoned() {
  throw InputError::temporary(
      "abandoned",
      "this took too long, and was abandoned for another client's command; nothing has changed");
}

bool unlessAbandoned(const std::atomic<bool>* flag, const std::function<void()>& work) {
  try {
    const AbandonScope scope(flag);
    work();
    return true;
  } catch (const InputError& error) {
    if (error.code() != "abandoned") throw;
    return false;
  }
}

}  // namespace flockd
