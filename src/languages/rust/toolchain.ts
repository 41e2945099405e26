import { type Toolchain, usualCommandWith } from "../toolchain.ts";

export const rust: Toolchain = {
  name: "Rust",
  manifest: /^Cargo\.toml$/,
  programs: /^cargo$/,
  runsTests: /^cargo (?:\+\S+ )?(?:test|nextest run|llvm-cov|tarpaulin|hack test)\b(?!.*--no-run)/,
  setUpBy: /rust|cargo/,
  testCommand: ({ read }) =>
    /^\[workspace]/m.test(read("Cargo.toml")) ? "cargo test --workspace" : "cargo test",
  fromCi: usualCommandWith(/ --(?:all-features|features[= ](?:"[\w, -]+"|[\w,-]+))/g),
  // GitHub's runners have rustup, which follows a rust-toolchain file by itself.
  setupSteps: ({ folder, nearest }) => [
    { commands: [nearest("Cargo.lock") ? "cargo fetch --locked" : "cargo fetch"], folder },
  ],
};
