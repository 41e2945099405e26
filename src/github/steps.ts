/** One step of a workflow, as lines of YAML. */
export type Step = string[];

// biome-ignore format: a table
const PINS = {
  checkout: ["3d3c42e5aac5ba805825da76410c181273ba90b1", "v7.0.1"],
  "upload-artifact": ["bbbca2ddaa5d8feaa63e36b76fdaad77386f024f", "v7.0.0"],
  "download-artifact": ["3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c", "v8.0.1"],
  "setup-node": ["820762786026740c76f36085b0efc47a31fe5020", "v7.0.0"],
  "setup-python": ["5fda3b95a4ea91299a34e894583c3862153e4b97", "v7.0.0"],
  "setup-go": ["b7ad1dad31e06c5925ef5d2fc7ad053ef454303e", "v7.0.0"],
  "setup-java": ["b6effb05e454b25005698d916606bdc6ffcbf961", "v5.7.0"],
} as const;

/** A YAML scalar that reads back as this very string. */
export function scalar(value: string): string {
  const isPlain =
    /^(\$\{\{ |\.?[a-z])[\w ./(){}$|=*-]*$/i.test(value) &&
    !/^(true|false|null|yes|no|on|off)$| $/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

export function mapping(
  key: string,
  values: Record<string, string | number | boolean | undefined>,
): string[] {
  const lines = Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `  ${name}: ${typeof value === "string" ? scalar(value) : value}`,
  );
  return lines.length > 0 ? [`${key}:`, ...lines] : [];
}

/** One of GitHub's own actions, pinned to a commit. */
export function official(name: keyof typeof PINS, inputs: Parameters<typeof mapping>[1]): Step {
  const [commit, version] = PINS[name];
  return [`uses: actions/${name}@${commit} # ${version}`, ...mapping("with", inputs)];
}

/** `folder` is from the top of the repository: "" or a path that ends in a slash. */
export function shell(commands: string[], folder = ""): Step {
  return [
    ...(commands.length > 1
      ? ["run: |", ...commands.map((command) => `  ${command}`)]
      : [`run: ${scalar(commands.join(""))}`]),
    ...(folder ? [`working-directory: ${scalar(folder.slice(0, -1))}`] : []),
  ];
}

export function renderSteps(steps: Step[]): string {
  return steps
    .flatMap((step) => step.map((line, index) => `      ${index === 0 ? "- " : "  "}${line}`))
    .join("\n");
}
