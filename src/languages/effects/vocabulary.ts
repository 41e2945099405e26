// Names that suggest a dangerous call in any language. sp reads one file at a time and knows no
// types, so for a call into a library or another file, the name is all that there is to go on.

const wholeWord = (...alternatives: string[]) => new RegExp(`^(?:${alternatives.join("|")})$`);

// Names are compared in lower case, without underscores and without a suffix such as "Sync".
const DANGEROUS_ANYWHERE = wholeWord(
  "rm|rmrf|rmdir|rmtree|rimraf|unlink|removedirs",
  "kill|killpg|terminate|popen|execfile",
  "execute(?:many|script|update|batch|sql|raw)?|flushall|flushdb",
  "send(?:all|to|file|mail|email|msg|message|request)?|publish|upload",
);

const DESTRUCTIVE_VERB = "remove|drop|truncate|erase|clean|empty|(?:over)?write|move|copy|rename";
const STORED_THING = "file|dir|directory|folder|table|database|db|collection|bucket";
const DANGEROUS_PHRASE = wholeWord(
  `(?:${DESTRUCTIVE_VERB}|append|save|upload)(?:all|to)?(?:${STORED_THING})s?(?:all|atomic)?`,
  "(?:delete|destroy|purge|wipe|send)(?!e?[dr]$|char|prop|func|key$|at$|node)\\w+",
  "(?:update|replace)(?:one|many)|putobject",
  "(?:run|exec|execute|spawn|start|kill)(?:command|cmd|shell|process|script)",
);

/** The last word of a receiver's name, and the methods that are dangerous on such a receiver. */
const DANGEROUS_METHODS: [receiver: RegExp, methods: RegExp][] = [
  [
    wholeWord(
      "db|database|sql|conn|connection|cursor|pool|tx|trx|stmt|statement|session|objects",
      "repo|repository|dao|model|prisma|knex|sequelize|redis|s3|bucket|storage|fs|client",
    ),
    wholeWord("delete|del|remove|drop|destroy|truncate|rename|update|save|query|exec|run|raw"),
  ],
  [
    wholeWord("https?|api|client|session"),
    wholeWord("post|put|patch|delete|request|fetch|do|connect"),
  ],
  [wholeWord("sock|socket|conn|connection|smtp|stdin"), wholeWord("write|writeall|connect|emit")],
];

const HTTP_CLIENT = wholeWord("https?|api|client");

/** `send` on one of these answers a caller or stays inside the process. */
const LOCAL_RECEIVER = wholeWord("res|response|reply|tx|sender|ch|chan|channel|gen|generator|coro");
/** `execute` on one of these renders text or runs a function. */
const LOCAL_EXECUTOR = wholeWord("template|tmpl|executor");
const DESTRUCTIVE_SQL = /^\(?\s*\w?["'`]+\s*(?:delete from|drop \w+ |truncate |update \S+ set )/i;

const lastWord = (name: string) => /(?:[A-Z]?[a-z\d]+|[A-Z\d]+)(?=\W*$)/.exec(name)?.[0] ?? "";

/**
 * Whether a dotted name, called with this argument list, sounds as if it deletes, overwrites,
 * spawns or sends. With `onlyClearNames`, names that merely suggest it do not count.
 */
export function soundsDangerous(name: string[], args: string, onlyClearNames: boolean): boolean {
  const method = (name.at(-1) ?? "")
    .replace(/(?<=.)(?:Sync|Async|Context|_async)$|[_#]/g, "")
    .toLowerCase();
  const receivers = name.slice(0, -1).map((part) => lastWord(part).toLowerCase());
  if (method.startsWith("send") && LOCAL_RECEIVER.test(receivers[0] ?? "")) return false;
  if (method === "execute" && LOCAL_EXECUTOR.test(receivers.at(-1) ?? "")) return false;
  if (DANGEROUS_ANYWHERE.test(method) || DESTRUCTIVE_SQL.test(args)) return true;
  if (onlyClearNames) return false;
  if (method === "get" && HTTP_CLIENT.test(receivers.at(-1) ?? "")) return true;
  // A collection's `delete` takes a key. Without one, the receiver itself is deleted.
  if (/^(?:delete|drop)$/.test(method) && args === "()") return true;
  return (
    DANGEROUS_PHRASE.test(method) ||
    DANGEROUS_METHODS.some(
      ([receiver, methods]) => methods.test(method) && receivers.some((one) => receiver.test(one)),
    )
  );
}
