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
    const options = lists.match(
      /(?<=^\s*option\s*\(\s*)(?:\w+_)?(?:UNIT_?)?TEST(?:S|ING)?(?=\s)/gim,
    );
    // Longer names, such as FOO_CUDA_TESTS, turn on special suites.
    const [option] = (options ?? []).sort((a, b) => a.length - b.length);
    const flags = option ? ` -D${option}=ON` : "";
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
