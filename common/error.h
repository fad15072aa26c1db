#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace flockd {

// The user's input was wrong, and nothing has changed. The code is a fixed word for scripts.
class InputError : public std::runtime_error {
 public:
  InputError(std::string code, const std::string& message)
      : std::runtime_error(message), code_(std::move(code)) {}

  // For input that may be valid, but cannot be served now: memory is short, access to a file is
  // denied, or the work was told to stop. Never skip such an error as bad input, since a replay
  // would then differ.
  static InputError temporary(std::string code, const std::string& message) {
    InputError error(std::move(code), message);
    error.is_temporary_ = true;
    return error;
  }

  const std::string& code() const { return code_; }
  bool isTemporary() const { return is_temporary_; }

  // The same error, with a file or row named in front.
  InputError within(const std::string& place) const {
    InputError error(code_, place + ": " + what());
    error.is_temporary_ = is_temporary_;
    return error;
  }

 private:
  std::string code_;
  bool is_temporary_ = false;
};

// "no key 'cohesoin'; did you mean 'weights.cohesion'?", with the code "unknown_key".
InputError unknownName(std::string_view kind, std::string_view name,
                       const std::vector<std::string>& known);

// The user's text, cut to a length that suits a message.
std::string excerpt(std::string_view text);

// Runs a program's body, and turns what it throws into a message and an exit status:
// 2 for an InputError, 1 for any other failure.
int exitStatusOf(std::string_view program, const std::function<int()>& body);

}  // namespace flockd
