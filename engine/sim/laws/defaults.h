// For LawFacts::defaults. Given only braces in a class template, g++ 16.2 crashes.
constexpr auto defaultsOf(std::initializer_list<LawDefault> given) {
  decltype(LawFacts::defaults) padded{};
  size_t count = 0;
  for (const LawDefault& one : given) padded[count++] = one;
  return padded;
}
