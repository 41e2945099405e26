import { type Toolchain, usualCommandWith } from "../toolchain.ts";

const setupJava = {
  name: "actions/setup-java",
  commit: "b6effb05e454b25005698d916606bdc6ffcbf961",
  version: "v5.7.0",
};

export const java: Toolchain = {
  name: "Java",
  manifest: /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/,
  programs: /^(?:mvnw?|gradlew?|java)$/,
  runsTests: new RegExp(
    String.raw`^(?:\./)?(?:mvnw?|gradlew?)\b(?!.*(?:skipTests|test\.skip|-x test))` +
      String.raw`.* (?:test|verify|install|package|check|build)\b`,
  ),
  testFiles: /(?:^|\/)\w*[Tt]est\w*\/.*\.(?:java|kt|groovy|scala)$/,
  setUpBy: /setup-(?:java|graalvm)/,
  actions: [setupJava],
  testCommand({ has }) {
    if (has("pom.xml")) return has("mvnw") ? "./mvnw -B test" : "mvn -B test";
    return has("gradlew") ? "./gradlew test" : "gradle test";
  },
  reports: (_, suite) =>
    /\bgradlew?\b/.test(suite) ? { glob: "**/build/test-results/**/*.xml" } : undefined,
  fromCi: usualCommandWith(),
  setupSteps({ nearest, read }) {
    const file = nearest(".java-version");
    const build = ["pom.xml", "build.gradle", "build.gradle.kts"].map(read).join("\n");
    const named =
      /(?:java\.version>|compiler\.release>|LanguageVersion\.of\(|jvmToolchain\()(\d\d)/;
    const wanted = Number(named.exec(build)?.[1] ?? 0);
    const version = file
      ? { "java-version-file": file.path }
      : { "java-version": String(wanted >= 17 ? wanted : 21) };
    return [{ action: setupJava, inputs: { distribution: "temurin", ...version } }];
  },
};
