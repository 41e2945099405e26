import type { Toolchain } from "../toolchain.ts";

export const cmake: Toolchain = {
  name: "CMake",
  manifest: /^CMakeLists\.txt$/,
  programs: /^(?:cmake|ctest)$/,
  runsTests: /^ctest\b|^cmake --build .*(?:-t|--target) (?:test|check)\b/,
  testFiles: /test.*\.(?:c|cc|cpp|cxx)$/i,
  // ctest does not build, so by itself it would run the tests of earlier code.
  testCommand({ read }) {
    const lists = read("CMakeLists.txt");
    if (!/test/i.test(lists)) return undefined;
    const options = lists.matchAll(/^\s*option\s*\(\s*((?:\w+_)?(?:UNIT_?)?TEST(?:S|ING)?)\s/gim);
    const flags = [...options].map(([, name]) => ` -D${name}=ON`).join("");
    return [
      `cmake -S . -B build${flags}`,
      "cmake --build build",
      "ctest --test-dir build --output-on-failure",
    ].join(" && ");
  },
  fromCi: (_, usual) => usual,
  // GitHub's runners have CMake and the compilers.
  setupSteps: () => [],
};
