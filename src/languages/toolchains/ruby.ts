import type { Toolchain } from "../toolchain.ts";

const setupRuby = {
  name: "ruby/setup-ruby",
  commit: "0dafeac902942906541bc140009cdbf32665b601",
  version: "v1.315.0",
};

export const ruby: Toolchain = {
  name: "Ruby",
  manifest: /^(?:Gemfile|gems\.rb)$/,
  programs: /^(?:ruby|bundle|rake|rspec|rails)$/,
  runsTests:
    /^(?:bundle exec |(?:\.\/)?bin\/)?(?:rspec|rake$|ra(?:ke|ils) (?:.* )?(?:test|spec))(?!\S)/,
  testFiles: /(?:_(?:spec|test)|\/(?:spec|test)_[^/]*)\.rb$/,
  setUpBy: /setup-ruby|bundle install/,
  actions: [setupRuby],
  testCommand({ has, find }) {
    if (has(".rspec") || find(/^spec\/.*_spec\.rb$/).length > 0) return "bundle exec rspec";
    if (has("bin/rails")) return "bin/rails test";
    return has("Rakefile") && has("test") ? "bundle exec rake test" : undefined;
  },
  setupSteps({ folder, has }) {
    const inputs = {
      "ruby-version": has(".ruby-version", ".tool-versions") ? undefined : "ruby",
      "bundler-cache": true,
      "working-directory": folder.slice(0, -1) || undefined,
    };
    const database = { commands: ["bin/rails db:test:prepare"], folder };
    return [{ action: setupRuby, inputs }, ...(has("config/database.yml") ? [database] : [])];
  },
};
