import { REPORT_FILE, type Toolchain } from "../toolchain.ts";

const setupPhp = {
  name: "shivammathur/setup-php",
  commit: "f3e473d116dcccaddc5834248c87452386958240",
  version: "2.37.2",
};

export const php: Toolchain = {
  name: "PHP",
  manifest: /^composer\.json$/,
  programs: /^(?:php|composer|phpunit|pest)$/,
  runsTests:
    /^(?:php )?\S*(?:phpunit|pest|paratest|artisan test)(?= |$)|^composer .*\b(?:test|phpunit)/,
  testFiles: /Test\.php$/,
  setUpBy: /setup-php|composer[ -](?:install|update)/,
  actions: [setupPhp],
  testCommand({ read }) {
    const manifest = read("composer.json");
    if (manifest.includes('"pestphp/pest"')) return "vendor/bin/pest";
    if (manifest.includes('"phpunit/phpunit"')) return "vendor/bin/phpunit";
    return /"test"\s*:/.test(manifest) ? "composer test" : undefined;
  },
  reports: (_, suite) =>
    /(?:\bpest|artisan test)(?!.*--log-junit)/.test(suite)
      ? { flag: `--log-junit ${REPORT_FILE}`, glob: REPORT_FILE }
      : undefined,
  setupSteps({ folder, has }) {
    const isLaravel = has("artisan") && has(".env.example");
    const key = isLaravel ? ["cp .env.example .env", "php artisan key:generate"] : [];
    return [
      { action: setupPhp, inputs: { coverage: "none" } },
      { commands: ["composer install --no-interaction", ...key], folder },
    ];
  },
};
