/** Words of test runners, compilers and run-time errors that an English dictionary lacks. */
export const TECHNICAL_WORDS = `
  abs accessor addr admin aggregator alloc apache api apis app apps arg args argv arr ascii
  assertable assertj ast async asyncio attr attrs auth ava awaitable babel backend backoff backtrace
  baz bigint bitwise bool boolean builtin builtins callback chai checksum cjs classpath cli clippy
  cls cmd codec com commonjs comparator config configs conftest const constructor contextlib
  coroutine cpp cpu crypto csproj css csv ctor ctx cwd dataclass datetime debounce debuginfo dedupe
  def del deno deps deque dereference deserialize deserializer dest destructor destructure
  destructured dev dict diff dir dirname dist django dns docker doc docs doctest doctests dom dotenv
  dotnet dtype dup dyn eacces eaddrinuse econnrefused econnreset eexist einval eisdir elem elif
  emfile encoder endif endpoint enoent enospc enotdir enotempty enotfound enum enumerable enums env
  eof eperm epipe eqv errno esbuild eslint esm esnext etc etimedout eval exc exe expr falsy fastapi
  filename filesystem fmt foo formatter func funcs functools gcc getter gif ginkgo git github gmt
  golang gomega goroutine goroutines gradle graphql grpc gte hostname html http https ids idx impl
  impls importlib inf init initializer inline instanceof int ints ipc isize iter iterable iterator
  itertools java javascript jdk jpeg jpg json jsx junit jupiter jvm jwt kotlin kwargs lang len lexer
  lhs libs lifecycle linter linux localhost login logout lookup lte macos matcher matchers maven max
  metadata middleware millis min mins mjs mocha mockito modulo mojo msec msg mts mut mutex mvn mysql
  namespace nan nanos neq newline nodejs noop npm npx nsec nullable num numpy nyc oauth obj offline
  online opentest ops org param parametrize parametrized params pathlib pathname pdf php pid pip pkg
  plugin plugins png pnpm polyfill pom pos posix postfix postgres pre prev proc proto ptr pyc
  pydantic pypi pytest qty qux readonly recv redacted redeclared redis regex regexp repo repr req
  res rgb rhs rootdir rpc rspec runtime rustc sbin schema schemas sdk sec segfault semver seq serde
  serializable serialize serializer sha sig sigabrt sigint sigkill sigsegv sigterm sinon sql
  sqlalchemy sqlite src ssh ssl stacktrace stat std stderr stdin stdout stmt stmts str stringify
  struct structs subclass subprocess subscriptable substring subtest subtests superclass superset
  supertest svg symlink sys syscall tcp teardown timeout timeouts timestamp tls tmp todo tokenizer
  tokio toml traceback truthy tsc tsconfig tsx tty tuple txt typeof typings udp uid uint unary
  uncaught undeclared unexported unhandled unhashable unicode uninitialized unittest unix unmarshal
  unparsed unpicklable unreferenced unterminated upsert uri url urls usec username usize usr utc utf
  util utils uuid val validator var varchar vars vec venv viewport vite vitest vue webapp webhook
  webpack whitespace workspace www xfail xfailed xhr xml xor xpass xpassed yaml yml zsh
`;
