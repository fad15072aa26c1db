#pragma once

#include <cstddef>
#include <cstring>
#include <new>
#include <vector>

namespace flockd {

constexpr size_t kWidestVectorBytes = 64;

// Leaves room for one SIMD load past the last element, and does not zero what resize() adds.
template <class T>
struct PaddedAllocator {
  using value_type = T;

  PaddedAllocator() = default;
  template <class U>
  explicit PaddedAllocator(const PaddedAllocator<U>& /*other*/) {}

  T* allocate(size_t count) {
    void* memory = ::operator new(count * sizeof(T) + kWidestVectorBytes, kAlignment);
    std::memset(static_cast<char*>(memory) + count * sizeof(T), 0, kWidestVectorBytes);
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, size_t /*count*/) { ::operator delete(memory, kAlignment); }

  template <class U>
  void construct(U* element) {
    ::new (element) U;
  }

  bool operator==(const PaddedAllocator&) const = default;

  static constexpr std::align_val_t kAlignment{kWidestVectorBytes};
};

template <class T>
using Column = std::vector<T, PaddedAllocator<T>>;

// Leaves an eighth to spare where a vector would double, which the largest flocks cannot afford.
template <class T>
void reserveFor(Column<T>& column, size_t count) {
  if (count > column.capacity()) column.reserve(count + (column.capacity() > 0 ? count / 8 : 0));
}

}  // namespace flockd
