#pragma once

#include <memory>

namespace flockd::viewer {

// Throws unless a window can be opened, where SFML would abort. Keep the result until the window
// is open: an X server starts afresh when its last client leaves, and refuses others meanwhile.
[[nodiscard]] std::shared_ptr<void> connectToDisplay();

}  // namespace flockd::viewer
